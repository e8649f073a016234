"""Who may act in a club. Players are something else: they need no account."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.utils import timezone

from games.models.clubs import Club, Role
from games.models.ids import PublicIdField


class User(AbstractUser):
    display_name = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_unique_in_any_case")]

    @property
    def name(self) -> str:
        return self.display_name or self.username


class Membership(models.Model):
    public_id = PublicIdField()
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role)
    # Who they are at the tables. It leads them to their own results, and grants nothing.
    player = models.ForeignKey("Player", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="one_membership_a_club"),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="membership_role_known"),
        ]


class Demotion(models.Model):
    """When an owner last removed a user or lowered their role. Older invitations no longer work for that user."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    time = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_demotion_a_club")]


class IssuedSecret(models.Model):
    """A secret that can expire or be revoked. Only its hash is kept."""

    public_id = PublicIdField()
    secret_hash = models.CharField(max_length=64, unique=True)
    created_by = models.TextField()
    # Who may know the secret: whoever made it and, if a token was used for that, the token's makers.
    makers = models.ManyToManyField(User, related_name="+", blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def is_active(self) -> bool:
        return self.revoked_at is None and (self.expires_at is None or self.expires_at > timezone.now())


class PasswordReset(IssuedSecret):
    """A link that sets a member's password. Using it revokes it."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="password_resets")


class Credential(IssuedSecret):
    """A secret that grants a role in a club."""

    role = models.CharField(max_length=8, choices=Role)

    class Meta:
        abstract = True


class Invitation(Credential):
    club = models.ForeignKey(Club, models.CASCADE, related_name="invitations")
    note = models.TextField(blank=True)
    max_uses = models.PositiveIntegerField(default=1)
    uses = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(role__in=Role.values), name="invitation_role_known"),
            models.CheckConstraint(condition=Q(uses__lte=F("max_uses")), name="invitation_not_overused"),
        ]

    @property
    def is_active(self) -> bool:
        return super().is_active and self.uses < self.max_uses


class Token(Credential):
    club = models.ForeignKey(Club, models.CASCADE, related_name="tokens")
    # A member's token ends with the membership. An app's token has none.
    membership = models.ForeignKey(Membership, models.CASCADE, null=True, blank=True, related_name="tokens")
    name = models.TextField()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(role__in=Role.values), name="token_role_known")]

    @property
    def user(self) -> User | None:
        return self.membership.user if self.membership else None

    @property
    def effective_role(self) -> Role:
        """A member's token never outranks its member."""
        role = Role(self.role)
        return Role(self.membership.role) if self.membership and role.includes(self.membership.role) else role
