import click
lazy from django.contrib.auth.models import User

from analysis.errors import Refusal
lazy from annotator.actions.links import reset_link
lazy from annotator.site.boot import boot


@click.command("reset-password")
@click.argument("user")
def command(user: str) -> None:
    """Print a one-time link on which USER chooses a new password."""
    boot()

    accounts = User.objects.filter(is_active=True)
    owner = accounts.filter(username__iexact=user.strip()).first()
    if owner is None:
        known = ", ".join(accounts.filter(is_superuser=True).values_list("username", flat=True)) or "none yet"
        raise Refusal(f"There is no open account “{user}”. Administrators: {known}.", code="unknown_user")
    click.echo(
        f"To choose a new password for {owner.username}, add this to npcoder’s address in your browser. "
        f"It works once, within 24 hours.\n{reset_link(owner, by=None)}"
    )
