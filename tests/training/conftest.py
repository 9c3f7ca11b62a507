from subprocess import CompletedProcess

import pytest

from pegwright.cli.main import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `pegwright` in an empty folder and in this process, which has imported torch already."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return CompletedProcess(arguments, ended.value.code, *capsys.readouterr())

    return run
