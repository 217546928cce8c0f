"""Starts a Python bot whose code lies in folders, so that its imports work as they do at home.

It is run by its path, with the entry's path and module, since importing the kit would take over
the standard output of a bot that does not use the kit.
"""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType


def start(entry: Path, target: str) -> None:
    """Run the bot.

    `target` is "package.module", "package.module:function", or empty for a script.
    """
    module, _, function = target.partition(":")
    package = module.rpartition(".")[0]
    depth = module.count(".") + bool(function and entry.name == "__init__.py")
    sys.argv = [str(entry)]
    sys.path[0] = str(entry.parents[depth])
    # These come last, so that no file in them can hide a module of the standard library.
    top = Path.cwd().resolve()
    around = [folder for folder in entry.parents if folder.is_relative_to(top)]
    for folder in (*around, top / "src"):
        hides_package = package and (folder / f"{package.partition('.')[0]}.py").exists()
        if str(folder) not in sys.path and not hides_package:
            sys.path.append(str(folder))

    if function:
        sys.exit(getattr(import_module(module), function)())
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__, main.__package__ = str(entry), package or None
    if package:
        import_module(package)
    exec(compile(entry.read_bytes(), entry, "exec"), vars(main))


if __name__ == "__main__":
    try:
        start(Path(sys.argv[1]).resolve(), sys.argv[2])
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals is globals():  # the author's lines come first
            trace = trace.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        sys.exit(1)
