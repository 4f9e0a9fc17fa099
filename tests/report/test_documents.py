import docx

from analysis.documents import Heading, JournalTable, write_docx


def test_a_word_file_holds_its_paragraphs_and_numbered_tables(tmp_path):
    table = JournalTable(
        "Agreement", ["Field", "α"], [["<form>\x00", ".91"]], "Two coders.", right_aligned={1}
    )
    write_docx(tmp_path / "out.docx", "Reliability", [Heading("Method"), "We coded.", table])

    document = docx.Document(tmp_path / "out.docx")
    texts = [paragraph.text for paragraph in document.paragraphs]
    assert texts == ["Reliability", "Method", "We coded.", "Table 1\nAgreement", "Note. Two coders."]
    cells = [[cell.text for cell in row.cells] for row in document.tables[0].rows]
    assert cells == [["Field", "α"], ["<form> ", ".91"]]
