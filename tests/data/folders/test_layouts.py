"""Layouts as public data sets and people's own folders have them, each with its right reading."""

from hashlib import md5

import pytest

from tests.data.folders.layouts import names, reading_of
from texview.core.errors import InputError
from texview.data.folders.questions import Question, Unlabelled
from texview.data.folders.reading import open_dataset

TREES, N = ("elm", "oak"), range(1, 7)
HASHES = [md5(bytes([number])).hexdigest() for number in range(12)]
BREAKHIS = [
    (f"{label}/SOB/{subtype}", f"SOB_{label[0].upper()}_{code}", f"14-{22500 + 7 * index + patient}AB")
    for index, (label, subtype, code) in enumerate(
        [
            ("benign", "adenosis", "A"),
            ("benign", "fibro", "F"),
            ("malignant", "ductal", "DC"),
            ("malignant", "lob", "LC"),
        ]
    )
    for patient in range(3)
]

# Files, then the classes, the number of specimens, and the numbers of test images and of unlabelled ones.
UNDERSTOOD = {
    "prefixed sides": (
        names("seg_{0}/seg_{0}/{1}/{2}.jpg", ["train", "test"], TREES, N) + names("seg_pred/seg_pred/{}.jpg", N),
        ("elm oak", 0, 12, 6),
    ),
    "sides inside classes": (names("{}/{}/{}.png", TREES, ["train", "test"], N), ("elm oak", 0, 12, 0)),
    "sides in class names": (names("{}_{}/{}.png", TREES, ["train", "test"], N), ("elm oak", 0, 12, 0)),
    "sides in file names": (names("{}/{}_{}.png", TREES, ["train", "test"], N), ("elm oak", 0, 12, 0)),
    "camel case sides": (names("{}/{}/{}.png", ["TrainingSet", "testset"], TREES, N), ("elm oak", 0, 12, 0)),
    "sides at different depths": (
        names("all/all/{}/{}/{}.png", ["train", "valid"], TREES, N) + names("test/test/x{}.png", N),
        ("elm oak", 0, 12, 6),
    ),
    "a wrapper on one side": (names("{}/{}/{}.png", ["train/images", "test"], TREES, N), ("elm oak", 0, 12, 0)),
    "test beside classes": (names("{}/{}.png", [*TREES, "test"], N), ("elm oak", 0, 0, 6)),
    "test as one of two classes": (names("{}/{}.png", ["control", "test"], N), ("control test", 0, 0, 0)),
    "train as a class": (names("{}/{}.png", ["bus", "car", "train"], N), ("bus car train", 0, 0, 0)),
    "train beside new images": (names("train/{}/{}.png", TREES, N) + names("new/{}.png", N), ("elm oak", 0, 0, 6)),
    "an unknown class to test": (
        names("{}/{}.png", ["train/elm", "train/oak", "test/unknown"], N),
        ("elm oak", 0, 0, 6),
    ),
    "dogs and cats": (names("train/{}.{}.jpg", ["cat", "dog"], N) + names("test1/{}.jpg", N), ("cat dog", 0, 0, 6)),
    "tiny imagenet": (
        names("train/{0}/images/{0}_{1}.JPEG", ["n01", "n02"], N)
        + names("{0}/images/{0}_{1}.JPEG", ["val", "test"], N),
        ("n01 n02", 0, 0, 12),
    ),
    "numbering restarts": (names("{}/{}/{}.jpg", ["train", "test"], TREES, N), ("elm oak", 0, 12, 0)),
    "only good parts train": (
        names("train/good/{}.png", N) + names("test/{}/{}.png", ["good", "crack", "cut"], N),
        ("crack cut good", 0, 0, 0),
    ),
    "patients above classes": (names("{}/{}/{}.png", range(9001, 9007), "01", "12"), ("0 1", 6, 0, 0)),
    "named patients above classes": (names("patient{}/{}/{}.png", N, ["ill", "well"], "12"), ("ill well", 6, 0, 0)),
    "patients of one class each": (
        [f"case_{n}/{('ill', 'well')[n % 2]}/{view}.png" for n in N for view in "12"],
        ("ill well", 6, 0, 0),
    ),
    "patients within sides": (
        [f"{('train', 'test')[n > 4]}/P{n}/{tree}/{view}.png" for n in N for tree in TREES for view in "12"],
        ("elm oak", 6, 8, 0),
    ),
    "samples in every class": (
        names("{}/sample_{}/15a-scale_{}_im_{}_col.png", TREES, "abcd", "234", "12"),
        ("elm oak", 4, 0, 0),
    ),
    "numbered classes and samples": (names("c{}/sample{}/{}.png", "1234", "123", "12"), ("c1 c2 c3 c4", 3, 0, 0)),
    "numbered trees": (names("{}/{}/{}.png", ["ash", *TREES], "12", "12"), ("ash elm oak", 2, 0, 0)),
    "magnifications": (names("{}/{}X/{}.png", TREES, [40, 100], N), ("elm oak", 0, 0, 0)),
    "breakhis": (
        [f"{top}/{code}_{who}/{x}X/{code}-{who}-{x}-001.png" for top, code, who in BREAKHIS for x in (40, 100)],
        ("benign malignant", 12, 0, 0),
    ),
    "breakhis by name": (
        [
            f"{top.split('/')[0]}/{code}-{who}-{x}-00{n}.png"
            for top, code, who in BREAKHIS
            for x in (40, 100)
            for n in "12"
        ],
        ("benign malignant", 12, 0, 0),
    ),
    "chinese classes": (names("{}/样本{}/{}.png", "橡榆", "123", "12"), ("榆 橡", 3, 0, 0)),
    "leaves": (names("c0{0}/c0{0}_00{1}_a_w0{2}.png", "12", N, "123"), ("c01 c02", 12, 0, 0)),
    "a class with two leaves, and one with one": (
        names("{0}/{0}_{1}_w{2}.png", TREES, N, "123")
        + names("{}_w{}.png", ["ash/ash_1", "ash/ash_2", "yew/yew_1"], "12"),
        ("ash elm oak yew", 15, 0, 0),
    ),
    "classes of one and two words": (
        names("{0}/{0}_{1}_w{2}.png", ["elm", "red_oak"], N, "12"),
        ("elm red_oak", 12, 0, 0),
    ),
    "tiles of slides": (
        [f"{TREES[n % 2]}/slide{n}_x{x}_y{y}.png" for n in N for x in (0, 256, 512) for y in (0, 256)],
        ("elm oak", 6, 0, 0),
    ),
    "tiles of one picture": (names("{0}/{0}_x{1}_y{2}.png", TREES, "012", "012"), ("elm oak", 0, 0, 0)),
    "tiles of photographs": (
        [f"{TREES[n % 2]}/IMG_000{n}_{tile}.png" for n in N for tile in "123"],
        ("elm oak", 6, 0, 0),
    ),
    "kylberg": (names("blanket{}-{}-p00{}-r0{}0.png", "12", "abcd", "123", "03"), ("blanket1 blanket2", 8, 0, 0)),
    "a patient under two labels": (names("{0}/{0}_P{1}_{2}.png", ["ill", "well"], N, "12"), ("ill well", 6, 0, 0)),
    "scans of eyes": (
        [
            f"{label}/{label}-{1016 * n + len(label)}-{scan}.jpeg"
            for label in ("CNV", "DRUSEN")
            for n in N
            for scan in "12"
        ],
        ("CNV DRUSEN", 12, 0, 0),
    ),
    "scales": (names("{}/15-scale_{}_im_{}_col.png", TREES, N, "123"), ("elm oak", 0, 0, 0)),
    "flickr materials": (
        names("{0}/{0}_{1}_00{2}_new.jpg", TREES, ["moderate", "object"], N),
        ("elm oak", 0, 0, 0),
    ),
    "days of photographs": (names("{}/IMG_2023010{}_12000{}.jpg", TREES, "123", N), ("elm oak", 0, 0, 0)),
    "clock times": (names("{}/2023-0{}-1{} 12.3{}.0{}.jpg", TREES, "123", "12", "12", "12"), ("elm oak", 0, 0, 0)),
    "flipped copies": (names("{}/IMG_000{}{}.jpg", TREES, N, ["", "_flip", " (1)"]), ("elm oak", 0, 0, 0)),
    "copies with no original": (names("{}/IMG_000{}_{}.jpg", TREES, N, ["flip", "rot"]), ("elm oak", 0, 0, 0)),
    "copies of leaves": (names("{0}/{0}{1}_{2}{3}.jpg", TREES, N, "ab", ["", "_flip"]), ("elm oak", 12, 0, 0)),
    "roboflow": (names("{}/photo{}_jpg.rf.{}.jpg", TREES, N, HASHES[:3]), ("elm oak", 0, 0, 0)),
    "a constant first word": (names("leaf_{}_{}.png", TREES, N), ("elm oak", 0, 0, 0)),
    "numbers as classes": (names("{}_00{}.png", "12", N), ("1 2", 0, 0, 0)),
    "steel defects": (names("{}_{}.bmp", ["Cr", "PS", "RS"], N), ("Cr PS RS", 0, 0, 0)),
    "views by name": (names("{}_{}_{}.png", TREES, ["top", "bottom"], N), ("elm oak", 0, 0, 0)),
    "a stray camera file": ([*names("{}_000{}.jpg", TREES, N), "IMG_0001.jpg"], ("elm oak", 0, 0, 1)),
    "rows and columns": (names("{0}/{0}_r{1}_c{2}.png", TREES, "012", "012"), ("elm oak", 0, 0, 0)),
    "messenger times": (
        names("{}/WhatsApp Image 2023-01-0{} at 10.1{}.0{}.jpeg", TREES, "123", "12", "12"),
        ("elm oak", 0, 0, 0),
    ),
    "a scale before the specimen": (names("{}/{}x_core{}_{}.tif", TREES, [10, 40], "123", "12"), ("elm oak", 3, 0, 0)),
    "a view before the patient": (
        [f"{TREES[n % 2]}/w{view}_patient_{n}.png" for n in N for view in N],
        ("elm oak", 6, 0, 0),
    ),
    "a folder of previews": (
        [f"{folder}/IMG_000{n}.jpg" for n in N for folder in (TREES[n % 2], "Vorschau")],
        ("elm oak", 0, 0, 6),
    ),
    "a folder of both classes": (
        names("{}/{}.png", TREES, N) + names("essai/{}_{}.png", TREES, "78"),
        ("elm oak", 0, 0, 4),
    ),
    "one class with more numbers": (
        names("{}/{}.png", TREES, "123") + names("ash/{}.png", N),
        ("ash elm oak", 0, 0, 0),
    ),
    "corners of tiles": (names("{}/t{}_{}.png", TREES, [0, 64, 128], [0, 64, 128]), ("elm oak", 0, 0, 0)),
    "numbers that go on from class to class": (
        [f"{TREES[n > 110]}_{n:04}.png" for n in range(1, 222)],
        ("elm oak", 0, 0, 0),
    ),
    "doses with a point": (names("{}%_{}.png", ["0.5", "1.0", "1.5"], N), ("0.5% 1.0% 1.5%", 0, 0, 0)),
    "two spellings": (names("{}/{}.png", ["elm", "oak"], N) + names("Oak/{}.png", "78"), ("elm oak", 0, 0, 0)),
}


@pytest.mark.parametrize("layout", UNDERSTOOD)
def test_a_layout_is_understood(make, layout):
    files, expected = UNDERSTOOD[layout]
    dataset = open_dataset(make(*files))
    assert reading_of(dataset) == expected
    assert (dataset.grouping == "none") == (expected[1] == 0)


# Files, then the classes of each answer.
ASKED = {
    "sites above classes": (names("{}/{}/{}.png", ["north", "south"], TREES, N), ["north south", "elm oak"]),
    "sides in Portuguese": (names("{}/{}/{}.png", ["teste", "treino"], TREES, N), ["teste treino", "elm oak"]),
    "mice above classes": (names("Maus{}/{}/{}.png", "123", TREES, N), ["Maus1 Maus2 Maus3", "elm oak"]),
    "magnifications above classes": (names("{}X/{}/{}.png", [40, 100], TREES, N), ["40X 100X", "elm oak"]),
    "sorted beside new": (names("{}/{}.png", ["done/elm", "done/oak", "new"], N), ["done new", "elm oak"]),
    "batches": (names("batch{}/{}-{}.png", "12", TREES, N), ["batch1 batch2", "elm oak"]),
    "genus or species": (
        names("{}_{}.png", ["Acer_rubrum", "Quercus_alba", "Quercus_robur"], N),
        ["Acer Quercus", "Acer_rubrum Quercus_alba Quercus_robur"],
    ),
    "trees or species": (names("{}{}_{}.png", TREES, "123", "ab"), ["elm1 elm2 elm3 oak1 oak2 oak3", "elm oak"]),
    "a class after a number": ([f"00{n}_{TREES[n % 2]}.png" for n in N], ["elm oak"]),
    "camera files beside other prefixes": (names("{}_{}.jpg", ["IMG", "Kuva", "Obraz"], N), ["IMG Kuva Obraz"]),
    "counters that start anywhere": (names("Kuva_441{}.tif", N) + names("Obraz-73{}.tif", N), ["Kuva Obraz"]),
    "any prefix before a time": (names("{}_20230105_12300{}.jpg", ["Снимок", "写真"], N), ["Снимок 写真"]),
    "a class after a date": (names("2023010{}_{}_{}.jpg", "123", TREES, N), ["elm oak"]),
    "years above classes": (names("{}/{}/{}.png", [2021, 2022], TREES, N), ["2021 2022", "elm oak"]),
    "temperatures above numbers": (names("1{}00C/{}/{}.png", "123", "12", N), ["1100C 1200C 1300C", "1 2"]),
    "products above defects": (
        names("{}/{}/{}.png", ["grid", "tile"], ["train/good", "test/good", "test/cut"], N),
        ["grid tile", "cut good"],
    ),
    "codes that may be cameras": (names("{}_482{}.jpg", ["KIF", "SAM"], N), ["KIF SAM"]),
}


@pytest.mark.parametrize("layout", ASKED)
def test_two_readings_are_a_question_and_each_answer_opens(make, layout):
    files, expected = ASKED[layout]
    with pytest.raises(Question) as asked:
        open_dataset(root := make(*files))
    answers = asked.value.answers
    classes = [" ".join(open_dataset(root, roles=answer.roles).classes) for answer in answers]
    assert list(dict.fromkeys(classes)) == expected
    assert "\n" not in str(asked.value) and str(asked.value).endswith(answers[-1].flags)


def test_a_split_in_another_language_trains_on_its_larger_side(make):
    root = make(*names("treino/{}/{}.png", TREES, N), *names("teste/{}/{}.png", TREES, "12"))
    dataset = open_dataset(root, roles=["folder1=split"])
    assert reading_of(dataset) == ("elm oak", 0, 4, 0)
    assert "“treino” is for training" in dataset.layout


def test_a_split_in_another_language_may_lie_inside_the_classes(make):
    root = make(*names("{}/treino/{}.png", TREES, N), *names("{}/teste/{}.png", TREES, "12"))
    with pytest.raises(Question) as asked:
        open_dataset(root)
    assert reading_of(open_dataset(root, roles=asked.value.answers[-1].roles)) == ("elm oak", 0, 4, 0)


UNLABELLED = {
    "cameras": names("{}_20230101_12000{}.jpg", ["IMG", "PXL"], N),
    "other cameras": names("{}000{}.JPG", ["DSCF", "DSC_", "_MG_", "P101"], N),
    "german cameras": names("{}_000{}.jpg", ["Bild", "Foto"], N),
    "an unknown phone": names("{}_20230101_00{}.jpg", ["WP", "BURST"], N),
    "dates": names("2023010{}_12000{}.jpg", "12", N),
    "dashed dates": names("202{}-01-0{} 12.00.0{}.jpg", "23", "12", N),
    "hashes": names("{}.png", HASHES),
    "numbers": names("{}.png", range(30)),
    "two eyes of each person": names("{}_{}.jpeg", range(10, 30), ["left", "right"]),
    "slides": names("slide{}_x{}_y{}.png", N, "01", "01"),
    "sides alone": names("{}_images/{}.png", ["train", "test"], HASHES),
    "sides in names": names("images/{}_{}.jpg", ["Train", "Test"], N),
    "memory cards": names("DCIM/10{}CANON/IMG_000{}.JPG", "01", N),
    "days": names("2023-01-0{}/DSC_000{}.JPG", "12", N),
}


@pytest.mark.parametrize("layout", UNLABELLED)
def test_no_classes_are_invented(make, layout):
    with pytest.raises(Unlabelled) as raised:
        open_dataset(make(*UNLABELLED[layout]))
    assert sorted((image.name, image.label) for image in raised.value.images) == sorted(
        (name, "") for name in UNLABELLED[layout]
    )


def test_a_role_overrules_the_proposal(make):
    root = make(*UNLABELLED["days"])
    with pytest.raises(Unlabelled, match=r"--role folder1=class$"):
        open_dataset(root)
    assert open_dataset(root, roles=["Folder1=Class"]).classes == ("2023-01-01", "2023-01-02")


@pytest.mark.parametrize(("role", "specimens"), [("name2=none", 0), ("name2=specimen", 12), ("name4=specimen", 3)])
def test_specimens_can_be_changed(make, role, specimens):
    dataset = open_dataset(make(*UNDERSTOOD["leaves"][0]), roles=[role])
    assert reading_of(dataset)[1] == specimens
    assert role in [f"{field.name}={field.role}" for field in dataset.fields]


@pytest.mark.parametrize(
    ("role", "cause"),
    [("name1", "FIELD=ROLE"), ("name1=leaf", "FIELD=ROLE"), ("dx=class", "folder1"), ("name1=mask", "marks masks")],
)
def test_a_bad_role_is_explained(make, role, cause):
    with pytest.raises(InputError, match=cause):
        open_dataset(make(*names("{}/{}.png", TREES, N)), roles=[role])


@pytest.mark.parametrize("layout", ["flipped copies", "copies with no original", "roboflow"])
def test_copies_by_name_share_an_original(make, layout):
    originals = [sample.original for sample in open_dataset(make(*UNDERSTOOD[layout][0])).samples]
    assert len(set(originals)) == 12 and None not in originals


def test_a_class_without_specimens_leaves_the_others_theirs(make):
    dataset = open_dataset(make(*UNDERSTOOD["leaves"][0], *names("ash/IMG_000{}.jpg", N)))
    assert {sample.group is None for sample in dataset.samples if sample.label == "ash"} == {True}
    assert reading_of(dataset)[1] == 12
