"""An ARFF file gives the table that Weka's own reader gives. No outside folder is needed."""

import numpy as np
import pytest

import wekabridge as wb
from support import java, write

HEAD = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"
TEXTS = "@relation r\n@attribute s string\n@attribute c {a,b}\n@data\n"
READABLE = {
    "numbers": HEAD + "1e3,a\n-.5,b\n+2.,a\n1E-320,b\n0.1234567890123456789,a\n-Infinity,b\n",
    "missing values": HEAD + "?,a\n1,?\n",
    "separators": HEAD + "1 a\n2\tb\n 3 , a \n",
    "comments": "% top\n" + HEAD.replace("numeric", "numeric % note") + "\n% row\n1,a % end\n\n2,b",
    "Windows line ends": (HEAD + "1,a\n2,b\n").replace("\n", "\r\n"),
    "keywords": "@RELATION r\n@Attribute x REAL\n@attribute n Integer\n@attribute c {a}\n@DATA\n"
    "1.5,2,a\n",
    "quoted names": "@relation 'a b'\n@attribute \"x, y\" numeric\n"
    "@attribute 'it\\'s' {'a b',\"c,d\",'5%',A,a}\n@data\n1,'a b'\n2,'c,d'\n3,\"5%\"\n4,A\n5,a\n",
    "escapes": TEXTS + "'a\\tb\\nc',a\n'back\\\\slash',b\n\"say \\\"so\\\"\",a\n'',b\n'?',a\n?,b\n",
    "other alphabets": TEXTS + "año,a\n'日本 語',b\n",
    "weights": HEAD + "1,a,{2.5}\n2,b\n3,a, {0.125}\n",
    "sparse rows": HEAD + "{0 1.5,1 b}\n{}\n{1 b}\n{0 ?}\n{0 2},{3}\n",
    "sparse among dense rows": HEAD + "1,b\n{0 2}\n3,a\n",
    "dates": '@relation r\n@attribute d date "yyyy-MM-dd HH:mm Z"\n@attribute c {a}\n@data\n'
    '"2020-02-29 23:59 +0100",a\n?,a\n"1969-12-31 00:00 -0800",a\n',
    "many rows": HEAD + "".join(f"{n / 7!r},{'ab?'[n % 3]}\n" for n in range(5000)),
}
REFUSED = {
    "an undeclared label": HEAD + "1,z\n",
    "a label in another case": HEAD + "1,A\n",
    "a word for a number": HEAD + "one,a\n",
    "a short row": HEAD + "1\n",
    "an open quote": TEXTS + "'a,a\n",
    "sparse columns out of order": HEAD + "{1 b,0 1}\n",
    "a sparse column past the last": HEAD + "{2 1}\n",
    "a column named twice": HEAD.replace(" c ", " x "),
    "an unknown type": HEAD.replace("numeric", "number"),
}


def read_by_weka(text):
    return java("weka.core.Instances")(java("java.io.StringReader")(text))


def table_of(rows):
    """Names, labels, cells and weights. Texts are compared as texts, not by their numbering."""
    columns = [rows.attribute(place) for place in range(rows.numAttributes())]
    header = [
        (str(c.name()), c.type(), [str(c.value(k)) for k in range(c.numValues() * c.isNominal())])
        for c in columns
    ]

    def cell(row, column):
        if row.isMissing(column):
            return None
        return str(row.stringValue(column)) if column.isString() else float(row.value(column))

    cells = [[*(cell(row, column) for column in columns), row.weight()] for row in rows]
    return str(rows.relationName()), header, cells


@pytest.mark.parametrize("case", READABLE)
def test_we_read_and_write_what_weka_reads(case, tmp_path):
    weka = read_by_weka(READABLE[case])
    data = wb.load(write(tmp_path, "a.arff", READABLE[case]))
    assert table_of(data.to_instances().jobject) == table_of(weka)
    np.testing.assert_array_equal(data.weights, [row.weight() for row in weka])
    data.save(tmp_path / "b.arff")
    assert table_of(read_by_weka((tmp_path / "b.arff").read_text("utf-8"))) == table_of(weka)


@pytest.mark.parametrize("case", REFUSED)
def test_we_refuse_what_weka_refuses(case, tmp_path):
    with pytest.raises(java("java.lang.Exception")):
        read_by_weka(REFUSED[case])
    with pytest.raises(wb.InputError, match=r"a\.arff, line \d+"):
        wb.load(write(tmp_path, "a.arff", REFUSED[case]))
