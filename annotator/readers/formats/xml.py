lazy from lxml import etree
lazy from lxml.etree import _Element as Element

from analysis.errors import Refusal


def parse_xml(content: bytes, name: str) -> Element:
    """The root, with no namespaces in its tags. Nothing outside the content is ever loaded."""
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content, parser)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise Refusal(f"{name} is not well-formed XML: {error.args[0]}.", code="bad_xml") from error
    if entity := next((node.text for node in root.iter(etree.Entity)), None):
        raise Refusal(
            f"{name} uses the entity {entity}, which npcoder does not load. Replace it with its text.",
            code="bad_xml",
        )
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].rpartition(":")[2]
    return root


def words_at(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else " ".join("".join(found.itertext()).split())
