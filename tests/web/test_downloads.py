import pytest


@pytest.mark.parametrize(
    ("path", "name", "start"),
    [
        ("trace.csv", "trace.csv", b"time_ms,"),
        ("export.csv", "scores.csv", b'\xef\xbb\xbf"evening"'),
        ("export.json?evening=1", "evening-1.json", b'{\n "evenings"'),
        ("backup.db", "backup.db", b"SQLite format 3"),
    ],
)
def test_a_download_is_a_named_file_that_no_cache_keeps(phone, path, name, start):
    with phone.get(f"/api/{path}") as response:
        assert response.headers["Content-Disposition"] == f"attachment; filename=rat-referee-{name}"
        assert response.cache_control.no_store
        assert response.data.startswith(start)
