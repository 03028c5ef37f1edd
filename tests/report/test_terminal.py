"""Documents as text."""

from wekabridge.report._document import Document, Table
from wekabridge.report._terminal import as_text


def test_every_part_of_a_wide_table_names_its_rows_however_long_the_names():
    name = "FilteredClassifier -F " + "SMOTE -P 3000 " * 8 + "-W J48"
    metrics = [f"Metric{number}" for number in range(8)]
    rows = [["short", *["0.111"] * 8], [name, *["0.222"] * 8]]
    lines = as_text(Document("", [Table(["Scheme", *metrics], rows)])).splitlines()
    assert max(map(len, lines)) <= 80
    assert {line.split()[0] for line in lines if "0.111" in line} == {"short"}
    assert {line.split()[0] for line in lines if "0.222" in line} == {"FilteredClassifier"}
    assert ("".join(lines).count("0.222"), lines[-1].endswith("J48")) == (8, True)
