import pytest

from pytest_jitterbit import ScriptFailedError, UnsupportedError

NAME = '<xsl:value-of select="/order/@name"/>'


def stylesheet(body, top="", version="1.0"):
    return (
        f'<xsl:stylesheet version="{version}" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">{top}'
        f'<xsl:output omit-xml-declaration="yes"/><xsl:template match="/">{body}</xsl:template>'
        "</xsl:stylesheet>"
    )


@pytest.fixture
def run_xslt(jitterbit):
    depot = jitterbit.project.ftp("Depot")
    depot.read("a.xsl", name="Style"), depot.read("*.xml", name="Orders"), depot.read("none", name="Other")
    remote = jitterbit.remote("Depot")
    remote.write("1.xml", b'<?xml version="1.0" encoding="ISO-8859-1"?><order name="Zo\xeb"/>')
    remote.write("2.xml", '<order name="Åsa"/>')

    def run(text, sources='"Orders"'):
        remote.write("a.xsl", text)
        return [each.strip() for each in jitterbit.evaluate(f'RunXSLT("Style", {sources})')]

    return run


def test_each_document_of_each_source_is_transformed(jitterbit, run_xslt):
    jitterbit.mock("Other", return_value='<order name="Bo"/>')

    results = run_xslt(stylesheet(f"<to>{NAME}</to>"), '"Orders", "Other"')

    assert results == ["<to>Zoë</to>", "<to>Åsa</to>", "<to>Bo</to>"]


@pytest.mark.parametrize(
    ("text", "sources", "message"),
    [
        (stylesheet(NAME), '"Other"', "File not found"),
        ("<xsl", '"Orders"', "a.xsl isn't well-formed"),
        (stylesheet('<xsl:message terminate="yes">No lines</xsl:message>'), '"Orders"', "No lines"),
    ],
)
def test_what_fails_on_the_platform_fails_the_script(run_xslt, text, sources, message):
    with pytest.raises(ScriptFailedError, match=message):
        run_xslt(text, sources)


@pytest.mark.parametrize(
    "text",
    [
        stylesheet(NAME, version="2.0"),
        stylesheet('<xsl:value-of select="upper-case(.)"/><xsl:message terminate="yes"/>'),
        stylesheet('<xsl:for-each-group select="*" group-by="."/>'),
        stylesheet('<xsl:value-of select="*" separator=","/>'),
        stylesheet('<xsl:apply-templates select="/"/>'),
        stylesheet('<xsl:value-of xmlns:d="http://exslt.org/dates-and-times" select="d:date-time()"/>'),
    ],
)
def test_what_is_beyond_version_1_stops_the_test(run_xslt, text):
    with pytest.raises(UnsupportedError, match="RunXSLT can't run this stylesheet"):
        run_xslt(text)


@pytest.mark.parametrize(
    ("body", "top"),
    [
        ("", '<xsl:include href="FILE"/>'),
        ("", '<xsl:import href="FILE"/>'),
        ("""<xsl:copy-of select="document('FILE')"/>""", ""),
        ('<e:document xmlns:e="http://exslt.org/common" href="FILE">x</e:document>', ""),
    ],
)
def test_no_real_file_is_read_or_written(run_xslt, tmp_path, body, top):
    (file := tmp_path / "other.xsl").write_text(stylesheet(NAME))
    body = f'<out xmlns:e="http://exslt.org/common" xsl:extension-element-prefixes="e">{body}</out>'

    with pytest.raises(UnsupportedError, match="RunXSLT"):
        run_xslt(stylesheet(body, top).replace("FILE", file.as_uri()))
    assert file.read_text() == stylesheet(NAME)


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_the_result_is_text_whatever_its_encoding(run_xslt, encoding):
    assert run_xslt(stylesheet(NAME, f'<xsl:output method="text" encoding="{encoding}"/>')) == ["Zoë", "Åsa"]
