import io
import zipfile

from treetutor.teaching.exercises import make_exercise
from treetutor.teaching.worksheets import class_files, mixed_variants, worksheet_files
from treetutor.teaching.worksheets.files import zipped


def unzipped(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def test_each_set_has_a_fresh_seed_that_stays_off_the_screen_and_makes_it_again(visit):
    lecturer = visit("/practice?topic=entropy&practice_tab=worksheets")
    lecturer.page.get_by_role("spinbutton", name="Variants").fill("2")

    def make():
        lecturer.click("Make the set")
        lecturer.settle()
        return unzipped(lecturer.download("Download 2 variants"))

    first, second = make(), make()
    seeds = [files["secret-seed.txt"].decode().split()[0] for files in (first, second)]
    assert seeds[0] != seeds[1]
    assert first["students/all-sheets.html"] != second["students/all-sheets.html"]
    assert seeds[1] not in lecturer.page.content() + lecturer.page.url
    lecturer.page.get_by_role("spinbutton", name="Seed of an earlier set").fill(seeds[0])
    assert make() == first


def test_the_page_gives_the_commands_files_and_takes_numbers_that_were_just_typed(visit):
    lecturer = visit("/practice?topic=id3&practice_seed=7&practice_tab=worksheets")
    assert lecturer.download("Answer key") == worksheet_files(make_exercise("id3", 7))["key.html"]

    seed = lecturer.page.get_by_role("spinbutton", name="Seed of an earlier set")
    seed.fill("5")
    lecturer.page.get_by_role("spinbutton", name="Variants").fill("3")
    lecturer.choose("Topics", "Entropy")
    lecturer.press("Escape")
    lecturer.click("Make the set")
    files = unzipped(lecturer.download("Download 3 variants"))
    assert files == class_files(mixed_variants(["id3", "entropy"], 5, 3), 5, latex=True)


def test_an_uploaded_set_marks_its_own_answers(visit):
    files = class_files(mixed_variants(["id3", "gain"], 5, 3), 5)
    lecturer = visit("/practice?practice_tab=worksheets")
    for key, content in (("set", zipped(files)), ("responses", files["keys/answers.csv"])):
        upload = {"name": key, "mimeType": "application/octet-stream", "buffer": content}
        lecturer.page.locator(f".st-key-grading-{key} input").set_input_files(upload)
        lecturer.settle()
    lecturer.page.get_by_text("Responses marked: 3 of 3.").wait_for()
    marks = unzipped(lecturer.download("Download marks and feedback"))["marks.csv"]
    assert marks.splitlines()[1].startswith(b"1,10,10,")


def test_responses_can_be_read_in_another_encoding_until_another_file_comes(visit):
    files = class_files(mixed_variants(["gain"], 5, 3), 5)
    heading, *rows = files["keys/answers.csv"].decode("utf-8-sig").splitlines()
    responses = "\n".join([f"이름,{heading}", *(f"김민준{n},{row}" for n, row in enumerate(rows))])
    lecturer = visit("/practice?practice_tab=worksheets")
    # Scrolling to a select box would close its list.
    lecturer.page.set_viewport_size({"width": 1366, "height": 1400})
    lecturer.upload("set.zip", zipped(files), ".st-key-grading-set")
    lecturer.upload("answers.csv", responses.encode("cp949"), ".st-key-grading-responses")
    lecturer.page.get_by_text("choose another encoding").first.wait_for()
    lecturer.page.get_by_text("Read it another way").click()
    lecturer.settle()
    lecturer.choose("Encoding", "UTF-8")
    lecturer.page.get_by_text("Line 1 is not").wait_for()
    lecturer.choose("Encoding", "Korean")
    assert "김민준0" in unzipped(lecturer.download("Download marks and feedback"))["marks.csv"].decode()
    lecturer.upload("again.csv", responses.encode("utf-16"), ".st-key-grading-responses")
    assert "김민준0" in unzipped(lecturer.download("Download marks and feedback"))["marks.csv"].decode()
