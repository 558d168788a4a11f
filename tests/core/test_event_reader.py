from robot.runs.event_reader import MAX_LINE_BYTES, EventReader, read_ending

END = b'{"event": "end", "step": 3, "reason": "stopped"}'


def test_an_event_is_read_once_and_only_when_it_is_whole(tmp_path):
    path = tmp_path / "events.jsonl"
    reader, found = EventReader(str(path)), []
    for size in range(len(END) + 2):
        found += reader.read()
        path.write_bytes((END + b"\n")[: size + 1])
    assert found == [{"event": "end", "step": 3, "reason": "stopped"}]


def test_damaged_lines_are_passed_over(tmp_path):
    path = tmp_path / "events.jsonl"
    damage = [b"\0\xff", b"[]", b"7", b'{"event": 1, "step": 1}', b"[" * 5000, b"x" * 3 * MAX_LINE_BYTES, b""]
    path.write_bytes(b"\r\n".join([b"\xef\xbb\xbf" + END, *damage, END, *damage]))
    assert [event["event"] for event in EventReader(str(path)).read()] == ["end", "end"]


def test_a_run_that_went_on_has_no_ending(tmp_path):
    path = tmp_path / "events.jsonl"
    path.write_bytes(END)
    assert read_ending(str(path))["reason"] == "stopped"
    path.write_bytes(END + b'\n{"event": "resume", "step": 3}\n')
    assert read_ending(str(path)) is None
