"""One identity per file, however the documents refer to it."""

from collections import defaultdict
from collections.abc import Iterable

from etl import page_names
from etl.file_kinds import base_name


class Catalog:
    """Numbers files as they are met. Project files go by page name, externals by spelling."""

    def __init__(self) -> None:
        self.keys: list[str | None] = []
        self.by_key: dict[str, int] = {}
        self.by_spelling: dict[str, int] = {}
        self.spellings: dict[int, str] = {}
        self.paths: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, key: str | None = None) -> int:
        """Gives the number of a new file."""
        self.keys.append(key)
        return len(self.keys) - 1

    def project_file(self, key: str) -> int:
        """Gives the number of the file with this page name, which it adds if it is new."""
        if key not in self.by_key:
            self.by_key[key] = self.add(key)
        return self.by_key[key]

    def external(self, spelling: str) -> int:
        """Gives the number of the external with this spelling, which it adds if it is new."""
        if spelling not in self.by_spelling:
            self.by_spelling[spelling] = self.add()
            self.spellings[self.by_spelling[spelling]] = spelling
        return self.by_spelling[spelling]

    def is_external(self, file: int) -> bool:
        """Whether the file is known by its spelling alone."""
        return file in self.spellings

    def offer_path(self, file: int, path: str | None) -> None:
        """The first path stands, unless this one tells more of it."""
        if path:
            path = path.replace("\\", "/")
            if path.endswith(self.paths.get(file, "")):
                self.paths[file] = path

    def by_base_name(self, keys: Iterable[str]) -> dict[str, list[int]]:
        """Takes page names, and gives their files grouped by base name."""
        namesakes = defaultdict(list)
        for file in map(self.project_file, keys):
            namesakes[base_name(self.text(file))].append(file)
        return dict(namesakes)

    def text(self, file: int) -> str:
        """The path where one is known, else the spelling or the decoded page name."""
        known = self.paths.get(file) or self.spellings.get(file)
        return known or page_names.decode(self.keys[file] or "")
