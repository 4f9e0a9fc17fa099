import pytest

from tests.support.cast import person

LEAD_PAGES = ["essays/", "import/", "team/", "agreement/", "analysis/", "codes.csv"]


@pytest.mark.parametrize("path", LEAD_PAGES)
def test_a_leads_page_is_closed_to_everyone_else(path, client, lead, coder, outsider):
    answers = [who.get(f"/projects/study/{path}").status_code for who in (client, outsider, coder, lead)]
    assert answers == [302, 404, 403, 200]


def test_a_coder_cannot_create_a_project(coder, lead):
    assert [who.post("/", {"name": "Mine"}).status_code for who in (coder, lead)] == [403, 302]


def test_staff_see_only_the_projects_that_they_lead(project):
    staff = person("staff", project, is_staff=True)
    assert b"Study" not in staff.get("/admin/annotator/project/").content
    assert staff.post(f"/admin/annotator/project/{project.pk}/run/").status_code == 404
