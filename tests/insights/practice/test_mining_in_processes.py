import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.real_parts import PATIENCE, Installation, end_group

MEMBERS = 40
# Left to itself, `mine` takes so few in one process.
MINE = """
from django.core.management import call_command
from insights.services import processes
processes.WORTH_A_PROCESS = processes.AT_A_TIME = 5
call_command("mine", processes={})
"""
# Steps for `mine`, in a module that its processes can import.
FAULTS = """
import os, signal
def die(member, prior):
    os._exit(1)
def kill_mine(member, prior):
    os.kill(int(os.environ["MINE"]), signal.SIGKILL)
    signal.pause()
"""
WITH_FAULT = """
import os, sys
os.environ["MINE"] = str(os.getpid())
sys.path.append(os.getcwd())
import faults
from insights.services import mining
mining.study_member = faults.{}
"""


pytestmark = pytest.mark.xdist_group("large")


@pytest.fixture(scope="module")
def large_folder(tmp_path_factory, migrated_folder):
    with ExitStack() as stack:
        filled = Installation(tmp_path_factory.mktemp("large"), stack)
        shutil.copytree(migrated_folder, filled.folder / "data")
        filled.run("shell", "-c", f"from benchmarks.population import *; populate({MEMBERS}, 30)")
    return filled.folder / "data"


@pytest.fixture
def large(installation, large_folder):
    shutil.copytree(large_folder, installation.folder / "data")
    (installation.folder / "faults.py").write_text(FAULTS)
    return installation


def test_mining_in_two_processes_finds_what_one_does(large):
    found, fresh = [], shutil.copytree(large.folder / "data", large.folder / "copy")
    for processes, folder in ((1, large.folder / "data"), (2, fresh)):
        large.env["CAIRN_DATA_DIR"] = str(folder)
        large.run("shell", "-c", MINE.format(processes))
        found.append(large.run("export_data", "rules").stdout)
    assert found[0] == found[1] and found[0].count("\n") > 10


@pytest.mark.parametrize(("fault", "ending"), [("die", (1, True)), ("kill_mine", (-9, False))])
def test_when_a_process_of_mine_dies_none_is_left_waiting(large, fault, ending):
    command = [*large.manage, "shell", "-c", WITH_FAULT.format(fault) + MINE.format(2)]
    mine = subprocess.Popen(
        command, env=large.env, cwd=large.folder, stderr=subprocess.PIPE, text=True, process_group=0
    )
    try:
        _, errors = mine.communicate(timeout=PATIENCE)  # the pipe closes when the last process has ended
    finally:
        end_group(mine)
    assert (mine.returncode, "A mining process was killed" in errors) == ending
