from playwright.sync_api import expect


def test_paste_one_output_then_mark_a_class(visit, site, tmp_path):
    window = visit(f"{site}/regression?sample=heights")
    window.tab("Assignment")
    page, right = window.page, window.download("Output")
    short = "\n".join(" ".join(line.split()[:3]) for line in right.decode().splitlines()[3:])
    page.get_by_role("textbox", name="Paste what your program printed").fill(short)
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.get_by_text("30 missing. The histograms are missing")).to_be_visible()

    def picker(kind=""):
        box = page.get_by_test_id("stFileUploader").filter(has_text="Students' outputs")
        return box.locator(f"input[type=file]{kind}")

    outputs = {"ann": right.decode().encode("utf-16"), "bo": short.encode(), "cy": b"\0\1\x81"}
    for student, output in outputs.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "out.txt").write_bytes(output)
    picker().set_input_files([tmp_path / "class" / student / "out.txt" for student in outputs])
    expect(page.get_by_text("1 of 3 outputs right.")).to_be_visible()
    window.settle()
    book = window.download("Gradebook as CSV").decode("utf-8-sig").splitlines()
    assert [row.split(",")[:3] for row in book[1:]] == [
        ["out.txt", "right", "39"],
        ["out.txt (2)", "wrong", "9"],
        ["out.txt (3)", "wrong", "0"],
    ]

    page.get_by_text("Choose a whole folder").click()
    window.settle()
    picker("[webkitdirectory]").set_input_files(tmp_path / "class")
    expect(page.get_by_text("1 of 3 outputs right.")).to_be_visible()
    window.settle()
    assert b"class/ann/out.txt,right,39" in window.download("Gradebook as CSV")
