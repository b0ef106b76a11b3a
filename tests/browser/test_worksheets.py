import io
import zipfile

from treetutor.teaching.exercises import make_exercise
from treetutor.teaching.worksheets import class_files, mixed_variants, worksheet_files


def test_the_page_gives_the_commands_files_and_takes_numbers_that_were_just_typed(visit):
    lecturer = visit("/practice?topic=id3&practice_seed=7&practice_tab=worksheets")
    assert lecturer.download("Key") == worksheet_files(make_exercise("id3", 7))["key.html"]

    seed = lecturer.page.get_by_role("spinbutton", name="Secret seed")
    assert len(seed.input_value()) == 9
    seed.fill("5")
    lecturer.page.get_by_role("spinbutton", name="Variants").fill("3")
    lecturer.choose("Topics", "Entropy")
    lecturer.press("Escape")
    lecturer.click("Make the set")
    archive = zipfile.ZipFile(io.BytesIO(lecturer.download("Download 3 variants")))
    files = {name: archive.read(name) for name in archive.namelist()}
    assert files == class_files(mixed_variants(["id3", "entropy"], 5, 3), 5, latex=True)
