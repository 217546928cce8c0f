"""Archives made in memory. A member is a path or a header, with its content."""

import io
import tarfile
import zipfile

SOURCE = b"import sys\nprint('hello', file=sys.stderr)\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for member, content in files.items():
            archive.writestr(member, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for member, content in files.items():
            info = tarfile.TarInfo(member) if isinstance(member, str) else member
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def tar_header(path, **attributes):
    info = tarfile.TarInfo(path)
    for name, value in attributes.items():
        setattr(info, name, value)
    return info


def write_folder(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
