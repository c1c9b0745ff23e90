"""Who each download was made for. Streamlit would serve it to anyone who has its address."""

import threading

from streamlit.runtime.memory_media_file_storage import _calculate_file_id

from cijie.workbench.person import Person

MEDIA_PATH = "/media/"
_MOST_REMEMBERED = 10_000  # Streamlit drops a file within a few runs of any page


class Handouts:
    """A file is known by a hash of its content and name, so several people may have one."""

    def __init__(self) -> None:
        self._sign_ins: dict[str, set[int | None]] = {}
        self._lock = threading.Lock()

    def note(self, person: Person, data: bytes, media_type: str, file_name: str) -> None:
        file_id = _calculate_file_id(data, media_type, file_name)
        with self._lock:
            self._sign_ins[file_id] = self._sign_ins.pop(file_id, set()) | {person.credential_id}
            if len(self._sign_ins) > _MOST_REMEMBERED:
                del self._sign_ins[next(iter(self._sign_ins))]

    def is_for(self, person: Person | None, path: str) -> bool:
        """What needed no sign-in to make, such as the logo, needs none to fetch."""
        with self._lock:
            sign_ins = self._sign_ins.get(path.removeprefix(MEDIA_PATH).partition(".")[0], {None})
        return None in sign_ins or (person is not None and person.credential_id in sign_ins)
