import io
import stat
import warnings
import zipfile

MAIN = "int main() { return 0; }\n"


def main(tag):
    return f"int main() {{ return 0; }} // {tag}\n"


class Link(str):
    """The content of a member that is a symbolic link."""


class _RawName(zipfile.ZipInfo):
    """Written without the UTF-8 flag, as Windows and macOS do."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("latin-1"), self.flag_bits


def zipped(members, encoding=None, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with warnings.catch_warnings(), zipfile.ZipFile(buffer, "w") as archive:
        warnings.simplefilter("ignore")
        for name, content in members.items() if isinstance(members, dict) else members:
            info = _RawName(name.encode(encoding).decode("latin-1")) if encoding else zipfile.ZipInfo(name)
            info.external_attr = (stat.S_IFLNK if isinstance(content, Link) else stat.S_IFREG) << 16
            archive.writestr(info, content, method)
    return buffer.getvalue()


def patched(archive, offset, value):
    """Changes a field in the first record of the table of contents."""
    start = archive.index(b"PK\x01\x02") + offset
    return archive[:start] + value + archive[start + len(value) :]


def files_of(submission):
    assert submission.program, submission.invalid_reason
    return [name for name, _ in submission.program.files]
