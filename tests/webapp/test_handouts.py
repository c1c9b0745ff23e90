from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from cijie.webapp.server.handouts import Handouts
from cijie.workbench.person import Person

FILE = "研究 生命".encode(), "text/plain", "gold.txt"


def test_streamlits_address_of_a_file_serves_only_those_who_made_it():
    storage, (data, media_type, name) = MemoryMediaFileStorage("/media"), FILE
    path = storage.get_url(
        storage.load_and_get_id(data, media_type, MediaFileKind.DOWNLOADABLE, name)
    )
    handouts, maker, other = Handouts(), Person(credential_id=1), Person(credential_id=2)
    handouts.note(maker, *FILE)
    assert [handouts.is_for(person, path) for person in (maker, other, None)] == [
        True,
        False,
        False,
    ]
    assert not handouts.is_for(other, path.removesuffix("txt"))
    handouts.note(Person(is_guest=True), *FILE)
    assert handouts.is_for(None, path)
