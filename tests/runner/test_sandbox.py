"""Each misbehaving program here stops by itself within seconds, and aims only at what the test has set up."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

import marabunta
from marabunta.contest.ladder.settings import SandboxLimits
from marabunta.runner.errors import RunnerError
from marabunta.runner.sandbox import MissingProgram, Sandbox
from marabunta.runner.system_view import SystemView
from tests.runner.confined import LIMITS, empty_package, run

PYTHON = [sys.executable, "-S", "-c"]


def test_a_program_sees_no_variable_of_the_runners_and_writes_only_to_its_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MARABUNTA_RUNNER_KEY", "hush")
    places = "/x /usr/x /etc/x /dev/x /bot.tar /tmp/x x " + str(Path(marabunta.__file__).with_name("x"))
    script = f"cat /proc/*/environ; for place in {places}; do touch $place 2>&- && echo wrote $place; done; id -u"
    said, breach = run(tmp_path, ["sh", "-c", script])
    assert "hush" not in said
    assert "PATH=" in said
    assert [part.split()[0] for part in said.split("wrote ")[1:]] == ["/tmp/x", "x"]
    assert said.split()[-1] != "0"
    assert breach is None


def test_a_secret_inside_a_shared_folder_is_covered(tmp_path):
    tools = tmp_path / "tools"
    (tools / "state").mkdir(parents=True)
    for name in ("open", "key", "state/keys.json"):
        (tools / name).write_text(f"<{name}>")
    view = SystemView((str(tools),), (str(tools / "state"), str(tools / "key")))
    said, _ = run(tmp_path, ["sh", "-c", f"cd {tools}; cat open key state/keys.json 2>&-"], view=view)
    assert said == "<open>"


def test_memory_that_no_process_would_show_is_refused(tmp_path):
    tries = ["os.memfd_create('x')", "mmap.mmap(-1, 4096)", "open('/dev/zero')"]
    script = f"import os, mmap\nfor one in {tries}:\n try: eval(one)\n except OSError: print('refused')"
    assert run(tmp_path, [*PYTHON, script])[0].split() == ["refused"] * 3


def test_the_memory_limit_holds_for_all_processes_together(tmp_path):
    script = "import os, time\nfor _ in range({}): os.fork()\nheld = b'x' * 40_000_000; time.sleep({})"
    assert run(tmp_path, [*PYTHON, script.format(0, 0.2)]) == ("", None)
    assert run(tmp_path, [*PYTHON, script.format(2, 10)])[1] == "it used more than 100 MB of memory"


def test_node_starts_within_the_limits_and_is_stopped_past_them(tmp_path):
    script = "console.log('up'); a = Array.from(Array(30), () => Buffer.alloc(1e7, 1)); setTimeout(() => 0, 1e4)"
    assert run(tmp_path, ["node", "-e", script]) == ("up\n", "it used more than 100 MB of memory")


def test_cpu_time_counts_for_children_that_have_ended(tmp_path):
    spin = "import time\nwhile time.process_time() < 0.1: pass"
    command = ["sh", "-c", 'for _ in $(seq 30); do "$@"; done', "sh", *PYTHON, spin]
    limits = SandboxLimits(100, 1, 16, 0.3)
    assert run(tmp_path, command, limits)[1] == "it used more than 0.3 s of CPU time"


def test_empty_files_fill_the_scratch_folder_too(tmp_path):
    script = "for name in range(5000): open(str(name), 'w')"
    assert run(tmp_path, [*PYTHON, script])[1] == "it filled its scratch folder, which holds 1 MB"


def test_nothing_outlives_the_sandbox(tmp_path):
    with Sandbox(SystemView(), empty_package(tmp_path), LIMITS) as sandbox:
        process = sandbox.launch(["sh", "-c", "setsid sleep 20 & echo up; sleep 20"], tmp_path, {})
        assert process.stdout.readline() == b"up\n"
    os.set_blocking(process.stdout.fileno(), False)
    assert os.read(process.stdout.fileno(), 1) == b""  # No writer is left.


def test_what_the_runner_lacks_or_suffers_is_not_the_bots_fault(tmp_path, monkeypatch):
    with pytest.raises(MissingProgram, match="no program named 'cobol'"):
        run(tmp_path, ["cobol"])
    with Sandbox(SystemView(), empty_package(tmp_path), LIMITS) as sandbox:
        process = sandbox.launch(["sleep", "20"], tmp_path, {})
        os.kill(process.pid, 9)
        process.wait()
        with pytest.raises(RunnerError, match="ended from outside"):
            sandbox.breach()
    assert run(tmp_path, ["sh", "-c", "kill -9 $$"]) == ("", None)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RunnerError, match="apt install bubblewrap"):
        run(tmp_path, ["true"])


def test_time_spent_waiting_for_a_core_is_not_charged(tmp_path):
    cores, spin = os.sched_getaffinity(0), "import time\nwhile time.process_time() < {}: pass"
    os.sched_setaffinity(0, {min(cores)})
    rivals = [subprocess.Popen([*PYTHON, spin.format(2)]) for _ in range(3)]
    try:
        with Sandbox(SystemView(), empty_package(tmp_path), LIMITS) as sandbox:
            began = time.monotonic()
            sandbox.launch([*PYTHON, spin.format(0.3)], tmp_path, {}).wait()
            charged, took = sandbox.clock(), time.monotonic() - began
    finally:
        os.sched_setaffinity(0, cores)
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert 0.15 < charged < max(0.75, 0.7 * took)  # By the wall, it took four times 0.3 s or more.


@pytest.mark.parametrize("user", ["this", "unprivileged"])
def test_the_limit_on_processes_binds_root_and_other_users(user):
    """The program forks at most 200 times, and says if it got that far."""
    command = [sys.executable, "-m", "tests.runner.confined"]
    if user == "unprivileged" and os.geteuid():
        pytest.skip("this user is unprivileged already")
    root = Path(marabunta.__file__).parent.parent
    environment = {"PATH": os.defpath, "PYTHONPATH": f"{root}:{sysconfig.get_path('purelib')}"}
    if user == "unprivileged":
        python = shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath)
        become = ["setpriv", "--reuid", "65534", "--regid", "65534", "--clear-groups"]
        command = [*become, python or sys.executable, *command[1:]]
        if subprocess.run([*command[:-2], "-c", "import tests.runner.confined"], env=environment).returncode:
            pytest.skip("no other user can run this Python and read this project")
    forks, kills_its_group = json.loads(subprocess.check_output(command, env=environment, cwd="/", timeout=30))
    assert forks == ["", "it started more than 16 processes and threads"]
    assert kills_its_group == ["", None]  # It can't make its end look like the runner's failure.
