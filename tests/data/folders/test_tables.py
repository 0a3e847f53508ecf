"""Tables with any headings, as public data sets and laboratories keep them."""

import json

import openpyxl
import pytest

from tests.data.folders.layouts import names, reading_of
from texview.data.folders.questions import Question, Unlabelled
from texview.data.folders.reading import open_dataset

TREES, N = ("elm", "oak"), range(1, 17)
SIDES = ("train", "valid", "test")
DONORS = ("Ana", "Bea", "Cruz", "Dora", "Eva", "Flor", "Gil", "Hugo")
NUMBERED = names("{:03}.png", N)
IN_FOLDERS = [f"{TREES[n > 8]}/x{n}.png" for n in N]


def lines(header, template, numbers=N):
    """A row for each number n, with its tree, its kind (0 or 1), the other kind, its pair and its side."""
    rows = (
        template.format(
            n=n,
            tree=TREES[n > 8],
            kind=int(n > 8),
            other=int(n < 9),
            pair=(n + 1) // 2,
            side=("test", "train")[n % 4 > 0],
        )
        for n in numbers
    )
    return "\n".join(filter(None, (header, *rows))) + "\n"


def folder(make, files, tables):
    root = make(*files, *tables)
    for name, text in tables.items():
        (root / name).write_text(text, "utf-8")
    return root


# Files and tables, then the classes, the number of specimens, and the numbers of test images and of unlabelled ones.
UNDERSTOOD = {
    "zeros lost": (NUMBERED, {"labels.csv": lines("image,label", "{n},{tree}")}, ("elm oak", 0, 0, 0)),
    "a row number first": (NUMBERED, {"a.csv": lines(",id,label", "{pair}{n},{n},{kind}")}, ("0 1", 0, 0, 0)),
    "german": (NUMBERED, {"Liste.csv": lines("Bild;Baumart", "{n:03}.png;{tree}")}, ("elm oak", 0, 0, 0)),
    "a subset column": (NUMBERED, {"a.csv": lines("file,label,subset", "{n},{tree},{side}")}, ("elm oak", 0, 4, 0)),
    "patients": (NUMBERED, {"a.csv": lines("file,label,PatientID", "{n},{tree},{pair}")}, ("elm oak", 8, 0, 0)),
    "trees in french": (NUMBERED, {"a.csv": lines("file,label,arbre", "{n},{tree},A{pair}")}, ("elm oak", 8, 0, 0)),
    "a patient with both labels": (
        NUMBERED,
        {"a.csv": lines("file,label,patient_id,lesion_id", "{n},{side}s,P{kind},L{pair}")},
        ("tests trains", 2, 0, 0),
    ),
    "a class number": (NUMBERED, {"a.csv": lines("file,label,class_id", "{n},{tree},{kind}")}, ("elm oak", 0, 0, 0)),
    "patients beside class folders": (
        IN_FOLDERS,
        {"meta/patients.csv": lines("scan,patient", "x{n},P{pair}")},
        ("elm oak", 8, 0, 0),
    ),
    "a column that repeats the folders": (
        IN_FOLDERS,
        {"a.csv": lines("scan,dx,site,slide", "x{n},{kind},{side}s,{pair}")},
        ("elm oak", 8, 0, 0),
    ),
    "patients in a second table": (
        NUMBERED,
        {"labels.csv": lines("file,label", "{n},{tree}"), "who.csv": lines("file,subject", "{n},{pair}")},
        ("elm oak", 8, 0, 0),
    ),
    "one-hot, with a list of test images": (
        names("images/{}_{}.jpg", ["Train", "Test"], N),
        {
            "train.csv": lines("image_id,elm,oak", "Train_{n},{other},{kind}"),
            "test.csv": lines("image_id", "Test_{n}"),
            "sample_submission.csv": lines("image_id,elm,oak", "Test_{n},0.5,0.5"),
        },
        ("elm oak", 0, 0, 16),
    ),
    "a competition whose numbers restart": (
        names("{}_images/{}.png", ["train", "test"], N),
        {"train.csv": lines("id_code,diagnosis", "{n},{kind}"), "sample.csv": lines("id_code,diagnosis", "{n},0")},
        ("0 1", 0, 0, 16),
    ),
    "a table in each side": (
        names("{}/{:04}.png", ["train", "test"], N),
        {f"{side}/metadata.csv": lines("file_name,label", "{n:04}.png,{tree}") for side in ("train", "test")},
        ("elm oak", 0, 16, 0),
    ),
    "one-hot in each side": (
        names("{0}/IMG_{0}{1}_jpg.rf.{2}.jpg", SIDES, N, ["ab12" * 8]),
        {
            f"{side}/_classes.csv": lines(
                "filename, elm, oak", f"IMG_{side}{{n}}_jpg.rf.{'ab12' * 8}.jpg, {{other}}, {{kind}}"
            )
            for side in SIDES
        },
        ("elm oak", 0, 16, 0),
    ),
    "a table for each side": (
        NUMBERED,
        {"train.csv": lines("id,kind", "{n},{tree}", N[::2]), "test.csv": lines("id,kind", "{n},{tree}", N[1::2])},
        ("elm oak", 0, 8, 0),
    ),
    "outex lists": (
        names("images/{:06}.ras", N),
        {
            "000/train.txt": lines("8", "{n:06}.ras {kind}", N[::2]),
            "000/test.txt": lines("8", "{n:06}.ras {kind}", N[1::2]),
        },
        ("0 1", 0, 8, 0),
    ),
    "lists beside class folders": (
        IN_FOLDERS,
        {f"labels/{side}{split}.txt": lines("", "{tree}/x{n}.png") for side in ("train", "test") for split in "12"},
        ("elm oak", 0, 0, 0),
    ),
    "boxes beside class folders": (
        IN_FOLDERS,
        {"boxes.csv": lines("file,class,x", "x{pair}.png,{side}s,{n}")},
        ("elm oak", 0, 0, 0),
    ),
    "a log beside numbered images": (
        names("{}/{}.png", TREES, N),
        {"history.csv": lines("epoch,loss", "{n},0.{n}")},
        ("elm oak", 0, 0, 0),
    ),
    "a row for each patient's folder": (
        names("P{}/{}.png", N, "ab"),
        {"clinic.csv": lines("patient,label", "P{n},{tree}")},
        ("elm oak", 16, 0, 0),
    ),
    "a row for each start of a name": (
        names("Probe_{:02}_{}.png", N, "ab"),
        {"a.csv": lines("Probe,label", "Probe_{n:02},{tree}")},
        ("elm oak", 16, 0, 0),
    ),
    "a row for each number": (
        names("Kuva_{:03}.png", N),
        {"a.csv": lines("Nr,label", "{n},{tree}")},
        ("elm oak", 0, 0, 0),
    ),
    "a key to the classes beside numbered trees": (
        names("{}/{}_{}.png", TREES, "1234", "ab"),
        {"key.csv": lines("id,label", "{n},kind{n}", N[:4])},
        ("elm oak", 4, 0, 0),
    ),
    "a plot named as the table is": (
        [*NUMBERED, "trees.png"],
        {"trees.csv": lines("file,label", "{n},{tree}")},
        ("elm oak", 0, 0, 1),
    ),
    "ticks": (
        NUMBERED,
        {"a.csv": "Bild;elm;oak\n" + lines("", "{n};x;", N[:8]) + lines("", "{n};;X", N[8:])},
        ("elm oak", 0, 0, 0),
    ),
    "numbers that hold runs of images": (
        NUMBERED,
        {"a.csv": "file,label,paciente\n" + lines("", "{n},elm,{pair}", N[::2]) + lines("", "{n},oak,{pair}", N[1::2])},
        ("elm oak", 8, 0, 0),
    ),
    "names within the classes": (
        NUMBERED,
        {"a.csv": "file,label,donante\n" + "".join(f"{n + 1},{TREES[n > 7]},{DONORS[n // 2]}\n" for n in range(16))},
        ("elm oak", 8, 0, 0),
    ),
    "errors in other languages": (
        NUMBERED,
        {"a.csv": lines("file,label", "{n},{tree}", N[4:]) + "1,#NV\n2,#NV\n3,#NOM?\n4,#NOM?\n"},
        ("elm oak", 0, 0, 4),
    ),
    "labels for one folder of two": (
        names("{0}/{0}{1}.png", ["seen", "new"], N),
        {"a.csv": lines("file,label", "seen{n}.png,{tree}")},
        ("elm oak", 0, 0, 16),
    ),
    "a column of masks": (
        names("{0}/{0}{1}.png", "ab", N),
        {"a.csv": lines("image,mask,label", "a{n}.png,b{n}.png,{tree}")},
        ("elm oak", 0, 0, 0),
    ),
    "folds": (NUMBERED, {"a.csv": lines("file,label,fold", "{n},{side}s,fold{pair}")}, ("tests trains", 0, 0, 0)),
    "texview's own results": (
        names("{}-{}.png", TREES, N),
        {
            "sorted.csv": lines("file,label,confidence,cluster,ask", "elm-{n}.png,{tree},0.9,{kind},"),
            "map.csv": lines("image,given_label,confidence,suspect", "elm-{n}.png,{tree},0.9,False"),
            "areas.csv": lines("file,class,pixels,share", "elm-{n}.png,{tree},9,1"),
            "lbp.csv": lines("file,f0,f1,f2,f3", "elm-{n}.png,0.123{n},0.456,0.789,{kind}"),
            "costs.ods": "not read",
        },
        ("elm oak", 0, 0, 0),
    ),
    "bare names told apart by their labels": (
        names("{}/{}.png", TREES, range(1, 9)),
        {"labels.csv": "file,label\n" + "".join(names("{1}.png,{0}\n", TREES, range(1, 9)))},
        ("elm oak", 0, 0, 0),
    ),
}


@pytest.mark.parametrize("layout", UNDERSTOOD)
def test_a_table_is_understood(make, layout):
    files, tables, expected = UNDERSTOOD[layout]
    dataset = open_dataset(folder(make, files, tables))
    assert reading_of(dataset) == expected
    assert set(dataset.sources) == {dataset.root / name for name in tables}


def test_other_headings_are_a_question_and_the_answer_finds_the_specimens(make):
    files = [f"part_{n % 2}/SCAN_{n}.jpg" for n in N]
    root = folder(make, files, {"meta.csv": lines("lesion_id,image_id,dx,Body site", "L{pair},SCAN_{n},{tree},back")})
    with pytest.raises(Question, match=r"meta\.csv.*--role dx=class") as asked:
        open_dataset(root)
    assert {"dx", "lesion_id", "body_site", "folder1", "name2"} <= {field.name for field in asked.value.fields}
    dataset = open_dataset(root, roles=asked.value.answers[0].roles)
    assert reading_of(dataset) == ("elm oak", 8, 0, 0)
    assert dataset.notes == ("Columns of “meta.csv” that are not used: “Body site”.",)


@pytest.mark.parametrize(
    ("files", "header", "answers"),
    [(NUMBERED, "file,class,species", ["class", "species"]), (IN_FOLDERS, "file,patient,dx", ["dx", "folder1"])],
)
def test_rival_classes_are_a_question(make, files, header, answers):
    rows = [f"{name},{n // 8},{'ab'[n % 2]}\n" for n, name in enumerate(files)]
    with pytest.raises(Question) as asked:
        open_dataset(folder(make, files, {"a.csv": "".join([f"{header}\n", *rows])}))
    assert [answer.roles for answer in asked.value.answers] == [(f"{name}=class",) for name in answers]


def test_missing_marks_are_no_label_and_spellings_are_merged(make):
    labels = ["oak", "Oak", "oak", "1", "1.0", "NA", "#N/A", "?"] * 2
    text = "file,label\n" + "".join(f"{n},{label}\n" for n, label in zip(N, labels, strict=True)) + "99,oak\n"
    dataset = open_dataset(folder(make, NUMBERED, {"labels.csv": text}))
    assert reading_of(dataset) == ("1 oak", 0, 0, 6)
    for words in ("“oak” and “Oak” are one", "“1” and “1.0” are one", "“#N/A”, “?” and “NA”", "1 row of"):
        assert words in " ".join(dataset.notes)


def test_a_workbook_with_a_title_and_a_sheet_for_each_side(make):
    book = openpyxl.Workbook()
    book.active.append(["About these photographs"])
    for side, numbers in (("Training", N[::2]), ("Test", N[1::2])):
        sheet = book.create_sheet(side)
        for row in (["Bark"], [], ["Photo", "Grade"], *([n, float(n > 8)] for n in numbers)):
            sheet.append(row)
    book.save(make(*NUMBERED) / "bark.xlsx")
    assert reading_of(open_dataset(make())) == ("0 1", 0, 8, 0)


def test_a_workbook_labels_the_photographs_of_two_phones(make):
    files, book = names("{}_20230101_12000{}.jpg", ["IMG", "PXL"], "1234"), openpyxl.Workbook()
    for row in (("file", "label"), *zip(files, TREES * 4, strict=True)):
        book.active.append(row)
    book.save(make(*files) / "labels.xlsx")
    assert reading_of(open_dataset(make())) == ("elm oak", 0, 0, 0)


def test_a_table_of_other_files_is_not_passed_over_in_silence(make):
    dataset = open_dataset(folder(make, IN_FOLDERS, {"a.csv": lines("file,label", "x{n}.tif,{kind}")}))
    assert dataset.notes == ("Not used: “a.csv” (none of its rows, such as “x1.tif”, names one of the images).",)


def test_a_table_of_the_instruments_own_files_is_mentioned(make):
    with pytest.raises(Unlabelled, match=r"a\.csv.*“1\.czi”"):
        open_dataset(folder(make, NUMBERED, {"a.csv": lines("file,label", "{n}.czi,{tree}")}))


def test_a_column_that_repeats_the_patients_does_not_make_them_classes(make):
    root = folder(make, names("P{}/{}.png", N, "ab"), {"a.csv": lines("Patient,Befund,Alter", "P{n},{tree},4{n}")})
    with pytest.raises(Question) as asked:
        open_dataset(root)
    assert asked.value.answers[0].title.startswith("Classes are Befund")
    dataset = open_dataset(root, roles=asked.value.answers[0].roles)
    assert reading_of(dataset) == ("elm oak", 16, 0, 0) and dataset.samples[0].group == "P1"


def test_a_table_about_named_folders_is_offered_and_used_once_chosen(make):
    rows = "".join(f"{donor},{TREES[n % 2]}\n" for n, donor in enumerate(DONORS))
    root = folder(make, names("{}/{}.png", DONORS, "12"), {"a.csv": f"donor,label\n{rows}"})
    assert "choose it with --labels" in open_dataset(root).notes[0]
    assert reading_of(open_dataset(root, root / "a.csv")) == ("elm oak", 8, 0, 0)


def test_a_damaged_workbook_is_named(make):
    with pytest.raises(ValueError, match=r"labels\.xlsx: not a workbook"):
        open_dataset(folder(make, NUMBERED, {"labels.xlsx": "file,label"}))


def test_a_few_labels_come_with_the_unlabelled_images(make):
    with pytest.raises(Unlabelled) as raised:
        open_dataset(folder(make, NUMBERED, {"labels.csv": "file,label\n001.png,elm\n002.png,oak\n"}))
    assert [image.label for image in raised.value.images] == ["elm", "oak", *[""] * 14]


@pytest.mark.parametrize(("listed", "mentioned"), [(N, True), ([1], False)])
def test_annotations_in_json_are_mentioned_unless_they_describe_one_image(make, listed, mentioned):
    root = make(*IN_FOLDERS)
    (root / "notes.json").write_text(json.dumps({f"x{n}.png": "ash" for n in listed}))
    dataset = open_dataset(root)
    assert dataset.classes == TREES and not dataset.skipped
    assert any("“notes.json” (it names the images" in note for note in dataset.notes) == mentioned
