"""From essays to a report, in Chromium, against a real server and worker."""

from playwright.sync_api import expect

from annotator.demo.build import sample_essays
from tests.support.server import serving
from tests.support.study import read_rows, write_rows


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password", exact=True).fill("correct horse battery")
    page.get_by_label("Password confirmation").fill("correct horse battery")
    page.get_by_role("button", name="Create account").click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=name, exact=True).click()


def invite(page, role):
    open_tab(page, "Team")
    page.get_by_label("Role").select_option(label=role)
    page.get_by_role("button", name="Make an invitation link").click()
    return page.get_by_label("Send this link").input_value()


def code_phrases(page, animacy_keys):
    open_tab(page, "Code")
    page.get_by_role("link", name="Go on coding").click()
    expect(page.locator(".essay .current").first).to_be_visible()
    for level_key in animacy_keys:
        page.keyboard.type(f"a{level_key}")
        page.keyboard.press("Enter")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def expect_report(page):
    report = page.frame_locator("iframe")
    expect(report.get_by_text("Trial run").first).to_be_visible()
    expect(report.locator("table").first).to_be_attached()
    report.locator(".chart").first.scroll_into_view_if_needed()
    expect(report.locator(".chart :is(svg, canvas)").first).to_be_visible()


def test_a_study_from_essays_to_a_report(tmp_path, new_page):
    with serving(tmp_path / "home") as server:
        pi = new_page()
        create_account(pi, server.links[0], "pi")
        pi.get_by_label("Project name").fill("Articles")
        pi.get_by_role("button", name="Create project").click()
        pi.get_by_role("link", name="Import essays").click()
        pi.locator("input[type=file]").set_input_files(write_rows(tmp_path / "essays.csv", sample_essays()))
        pi.get_by_role("button", name="Preview").click()
        pi.get_by_role("button", name="Import", exact=True).click()
        expect(pi.get_by_role("progressbar")).to_be_visible()
        expect(pi.get_by_text("Added 30 essays")).to_be_visible()

        coder, co_lead = new_page(), new_page()
        create_account(coder, invite(pi, "Coder"), "coder")
        create_account(co_lead, invite(pi, "Lead"), "co-lead")
        code_phrases(coder, "hhoo")
        code_phrases(co_lead, "hhoh")

        open_tab(pi, "Agreement")
        expect(pi.get_by_role("row", name="animacy").first).to_contain_text("75.0%")
        with pi.expect_download() as export:
            pi.get_by_role("link", name="Export CSV").click()
        animacy = next(
            row for row in read_rows(export.value.path().read_bytes()) if row["field"] == "animacy"
        )
        assert (animacy["n"], float(animacy["cohen_kappa"])) == ("4", 0.5)

        pi.goto(f"{server.url}/admin/annotator/project/")
        pi.get_by_role("link", name="Freeze and run MuPDAR").click()
        open_tab(co_lead, "Analysis")
        for page in (pi, co_lead):
            page.get_by_label("Trial run").check()
            page.get_by_role("button", name="Freeze and run MuPDAR").click()
            expect_report(page)
