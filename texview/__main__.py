from texview.cli.main import run

run()
