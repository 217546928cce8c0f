"""The folders that tools fill by themselves: builds, caches and virtual environments."""

from collections.abc import Collection

# A folder that holds one of these is a virtual environment or a cache, such as Cargo's target.
MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG")
# Where each tool writes, beside its project file.
OUTPUTS = {
    "Cargo.toml": "target",
    "build.gradle": "build",
    "build.gradle.kts": "build",
    "package.json": "coverage",
    "pom.xml": "target",
    "pyproject.toml": "build/lib",
    "settings.gradle": "build",
    "settings.gradle.kts": "build",
    "setup.py": "build/lib",
}


def is_tool_folder(names: Collection[str]) -> bool:
    """Whether a folder with these names in it was filled by a tool.

    One with a CMakeLists.txt was not, even if CMake has been run there.
    """
    is_cmake_build = "CMakeCache.txt" in names and "CMakeLists.txt" not in names
    return is_cmake_build or any(marker in names for marker in MARKERS)


def output_folders(names: Collection[str]) -> set[str]:
    """The paths that tools write to, from a folder with these names in it."""
    return {folder for project_file, folder in OUTPUTS.items() if project_file in names}
