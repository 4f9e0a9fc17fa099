"""From essays to a report, in Chromium, against a real server and worker."""

from playwright.sync_api import expect

from annotator.demo.build import sample_essays
from annotator.scheme import default_scheme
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


def expect_next_step(page, title):
    open_tab(page, "Overview")
    step = page.get_by_role("region", name="Next step")
    expect(step.get_by_role("heading")).to_have_text(title)
    return step


def invite(page, role):
    open_tab(page, "Team")
    page.get_by_role("link", name="Members").click()
    page.get_by_label("Role").select_option(label=role)
    page.get_by_role("button", name="Make an invitation link").click()
    expect(page.get_by_text("links work only on this computer")).to_be_visible()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def draw_sample(page, coders, essays):
    form = page.get_by_role("form", name="Draw the reliability sample")
    for name in coders:
        form.get_by_label(name, exact=True).check()
    form.get_by_label("Size").fill(str(essays))
    form.get_by_label("Counted in").select_option("essays")
    form.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Make this change").click()
    expect(page.get_by_text("The assignments are changed.")).to_be_visible()


def keys_for(animacy):
    """The reliability sample starts empty, so each field that is not a tick or automatic needs its keys."""
    chosen = {"noun_count": "countable", "definiteness": "generic", "case": "nom", "verb_type": "stative"}
    fields = default_scheme().by_id
    return "".join(
        fields[field].key + next(level.key for level in fields[field].levels if level.id == wanted)
        for field, wanted in (chosen | {"animacy": animacy}).items()
    )


def code_phrases(page, animacies):
    open_tab(page, "Code")
    page.get_by_role("link", name="Go on coding").click()
    expect(page.get_by_text("Nothing is suggested")).to_be_visible()
    for animacy in animacies:
        page.keyboard.type(keys_for(animacy))
        page.keyboard.press("Enter")
    expect(page.locator("#count")).to_contain_text(f"{len(animacies)} of")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def run_trial(page):
    page.get_by_label("Trial run").check()
    page.get_by_role("button", name="Freeze and run MuPDAR").click()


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
        pi.get_by_label("Project name").fill("Articles in the English of learners")
        pi.get_by_role("button", name="Create project").click()
        tabs = pi.get_by_role("navigation", name="Project")
        expect(tabs.get_by_role("link").last).to_be_in_viewport(ratio=1)
        assert pi.get_by_role("banner").bounding_box()["height"] < 60
        pi.get_by_role("link", name="Import essays").click()
        pi.locator("input[type=file]").set_input_files(write_rows(tmp_path / "essays.csv", sample_essays()))
        pi.get_by_role("button", name="Preview").click()
        pi.get_by_role("button", name="Import", exact=True).click()
        expect(pi.get_by_role("progressbar")).to_be_visible()
        expect(pi.get_by_text("Added 30 essays")).to_be_visible()

        coder, co_lead = new_page(), new_page()
        create_account(coder, invite(pi, "Coder"), "coder")
        create_account(co_lead, invite(pi, "Lead"), "co-lead")
        expect_next_step(pi, "Assign the essays").get_by_role("link", name="Go to the assignments").click()
        draw_sample(pi, ["coder", "co-lead"], essays=1)
        code_phrases(coder, ["human", "human", "other", "other"])
        code_phrases(co_lead, ["human", "human", "other", "human"])

        open_tab(pi, "Agreement")
        expect(pi.get_by_role("row", name="animacy").first).to_contain_text("75.0%")
        with pi.expect_download() as export:
            pi.get_by_role("link", name="Export CSV").click()
        animacy = next(
            row for row in read_rows(export.value.path().read_bytes()) if row["field"] == "animacy"
        )
        assert (animacy["n"], float(animacy["cohen_kappa"])) == ("4", 0.5)

        open_tab(pi, "Adjudicate")
        expect(pi.locator("#left")).to_contain_text("1 to settle")
        pi.keyboard.press("1")
        expect(pi.locator("#left")).to_contain_text("1 decided")

        pi.goto(f"{server.url}/admin/annotator/project/")
        pi.get_by_role("link", name="Freeze and run MuPDAR").click()
        run_trial(pi)
        expect_report(pi)

        # The report holds the coder's answers for an essay that the co-lead has yet to finish.
        co_lead.goto(pi.url)
        expect(co_lead.get_by_text("withheld so that your coding stays blind")).to_be_visible()
        expect_next_step(pi, "Share out the other essays")
        open_tab(pi, "Analysis")
        run_trial(pi)
        expect_report(pi)
