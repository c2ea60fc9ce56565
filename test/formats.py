"""lit formats for files that hold no RUN lines: programs and manual pages."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import lit.Test


def fresh_folder(test):
    folder = Path(test.getExecPath() + ".tmp")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def run_shell(script, folder, environment):
    return subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        check=False,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )


class Programs:
    """Makes a test of each step for each .cu file in a folder.

    A step is a name, the features that it requires, and a shell script that
    finds the file's path, less its extension, in $PROGRAM.
    """

    def __init__(self, folder, steps):
        self.folder = Path(folder)
        self.steps = steps

    def getTestsInDirectory(self, suite, path, lit_config, config):
        for source in sorted(self.folder.glob("*.cu")):
            for step in self.steps:
                yield lit.Test.Test(suite, (*path, f"{source.stem}.{step}"), config)

    def execute(self, test, lit_config):
        name, step = test.path_in_suite[-1].split(".")
        required, script = self.steps[step]
        if missing := set(required) - test.config.available_features:
            return lit.Test.UNSUPPORTED, f"requires {', '.join(missing)}"
        environment = {**test.config.environment, "PROGRAM": str(self.folder / name)}
        done = run_shell(script, fresh_folder(test), environment)
        code = lit.Test.FAIL if done.returncode else lit.Test.PASS
        return code, f"$ {script}\n{done.stdout}"


class Pages:
    """Runs the commands that Markdown pages show, in one shell for each page.

    In a `console` block, a line that starts with "$ " is a command and must
    succeed. The lines after it must appear, in order, in what it prints; "..."
    matches anything. A block marked `requires=FEATURE` runs only with that lit
    feature, and one marked `file=NAME` is saved under that name.
    """

    BLOCK = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
    COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
    SEPARATOR = "@@next-command@@"

    def __init__(self, root):
        self.root = Path(root)
        pages = [*self.root.glob("README.md"), *self.root.glob("docs/*.md")]
        self.pages = {
            page.name: page for page in pages if "```console" in page.read_text()
        }

    def getTestsInDirectory(self, suite, path, lit_config, config):
        for name in sorted(self.pages):
            yield lit.Test.Test(suite, (*path, name), config)

    def read_steps(self, page, features):
        """Yields each command with the lines that it should print."""
        for indent, info, body in self.BLOCK.findall(page.read_text()):
            body = re.sub(f"(?m)^{indent}", "", body)
            marks = dict(word.partition("=")[::2] for word in info.split())
            if not set(marks.get("requires", "").split(",")) <= {"", *features}:
                continue
            if name := marks.get("file"):
                folder = os.path.dirname(name) or "."
                yield f"mkdir -p {folder}; cat >{name} <<'@@'\n{body}@@", []
            elif "console" in marks:
                parts = self.COMMAND.split(body)[1:]
                for command, shown in zip(parts[::2], parts[1::2], strict=True):
                    yield command, shown.splitlines()

    @staticmethod
    def first_missing(expected, output):
        lines = (" ".join(line.split()) for line in output.splitlines())
        for line in expected:
            parts = [re.escape(" ".join(part.split())) for part in line.split("...")]
            if any(parts) and not any(re.search(".*".join(parts), x) for x in lines):
                return line
        return None

    def execute(self, test, lit_config):
        page = self.pages[test.path_in_suite[-1]]
        steps = list(self.read_steps(page, test.config.available_features))
        if not steps:
            return lit.Test.UNSUPPORTED, "each block requires a missing feature"
        folder = fresh_folder(test)
        shutil.copytree(self.root / "kernels", folder / "kernels")
        # Unlike `set -e`, this also sees a failure early in an && list.
        ending = f'\n[ $? = 0 ] || exit 1; echo "{self.SEPARATOR}"\n'
        script = "".join(command + ending for command, _ in steps)
        done = run_shell(script, folder, test.config.environment)

        *outputs, unfinished = done.stdout.split(self.SEPARATOR)
        if len(outputs) < len(steps):
            return lit.Test.FAIL, f"$ {steps[len(outputs)][0]}\nfailed:\n{unfinished}"
        for (command, expected), output in zip(steps, outputs, strict=True):
            if missing := self.first_missing(expected, output):
                return lit.Test.FAIL, f"$ {command}\n{output}\nlacks: {missing}"
        return lit.Test.PASS, ""
