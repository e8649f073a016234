import secrets

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models


def new_salt() -> str:
    return secrets.token_hex(16)


class Installation(models.Model):
    """One row: what this server does once, and must never do again."""

    # With the secret key, it makes the first owner's link. Neither alone does.
    salt = models.CharField(max_length=32, default=new_salt)
    is_claimed = models.BooleanField(default=False)
    had_demo = models.BooleanField(default=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_installation")]

    @classmethod
    def get(cls) -> "Installation":
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def mark(cls, flag: str) -> bool:
        """True for the one caller who sets it, however many try at once."""
        return bool(cls.objects.filter(pk=cls.get().pk, **{flag: False}).update(**{flag: True}))


class Withdrawal(models.Model):
    """The last word on a row that this database does not have, in case a backup that has it is restored."""

    key = models.CharField(max_length=100, unique=True)
    # Null for a row that was deleted. Otherwise an earlier restore lost the row, and these were its values.
    values = models.JSONField(null=True, encoder=DjangoJSONEncoder)
