"""The gradebook of a term, with slip days, weights and a dropped score."""

import zipfile

from support import grade, read_csv, zipped


def gradescope(desk, folder, times):
    """Save a Gradescope export in which these people handed in at these times."""
    entries = [
        f"submission_{n}:\n  :submitters:\n  - :name: {who}\n    :email: {who}@example.edu\n"
        f"  :created_at: {time} Z\n"
        for n, (who, time) in enumerate(times.items())
    ]
    desk.save({f"{folder}/submission_metadata.yml": "".join(entries)})
    desk.save({f"{folder}/submission_{n}/hw.ipynb": desk.work() for n in range(len(times))})


def test_a_term_with_slip_days_weights_and_a_dropped_score(desk):
    policy = """\
timezone: UTC
penalty: 10% per day
slip_days: 2
drop_lowest: 1
assignments:
  one: {due: 2027-02-01 12:00, weight: 1}
  two: {due: 2027-03-01 12:00, weight: 1, extensions: {bo: 5 days}}
  three: {due: 2027-04-01 12:00, weight: 2, excused: [bo]}
"""
    times = {
        "one": {
            "ada": "2027-02-02 11:00:00",
            "bo": "2027-02-01 11:00:00",
            "cy": "2027-02-01 11:00:00",
        },
        "two": {"ada": "2027-03-04 11:00:00", "bo": "2027-03-04 11:00:00"},
        "three": {"ada": "2027-04-02 11:00:00"},
    }
    desk.save({"policy.yaml": policy})
    with zipfile.ZipFile(desk.zip) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for id in ("two", "one", "three"):
        cases = files["tests/cases.json"].replace(b'"id": "spread"', b'"id": "%b"' % id.encode())
        (desk.root / f"{id}.zip").write_bytes(zipped(files | {"tests/cases.json": cases}))
        gradescope(desk, id, times[id])
        grade(
            f"{id}.zip", id, "--policy", "policy.yaml", out=desk.root / "grades" / id, cwd=desk.root
        )
    done = desk.run("gradebook", *(desk.root / "grades").iterdir(), "--out", "term")
    names = ("one", "two", "three", "percent", "dropped", "slip days", "missing")
    assert {
        row["student"]: [row[name] for name in names]
        for row in read_csv(desk.root / "term/gradebook.csv")
    } == {
        "ada": ["5", "4", "4.5", "23.33", "two", "2", ""],
        "bo": ["5", "5", "EX", "25", "one", "0", ""],
        "cy": ["5", "0", "0", "12.5", "three", "0", "two three"],
    }
    assert "Falling behind: cy (missing two, three" in done.stdout
    assert read_csv(desk.root / "grades/two/canvas.csv")[1]["Spread"] == "4"
