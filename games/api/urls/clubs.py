from django.urls import path

from games.api import accounts, clubs, invitations, members, seasons, tokens
from games.api.schema.views import Docs, Schema

urlpatterns = [
    path("schema/", Schema.as_view(), name="schema"),
    path("docs/", Docs.as_view(), name="docs"),
    path("session/", accounts.Session.as_view(), name="session"),
    path("me/", accounts.Me.as_view(), name="me"),
    path("me/password/", accounts.Password.as_view(), name="password"),
    path("invitations/accept/", invitations.Acceptance.as_view(), name="accept-invitation"),
    path("clubs/", clubs.ClubList.as_view(), name="clubs"),
    path("clubs/<slug:slug>/", clubs.ClubDetail.as_view(), name="club"),
    path("clubs/<slug:slug>/members/", members.MemberList.as_view(), name="members"),
    path("clubs/<slug:slug>/members/<slug:member_id>/", members.MemberDetail.as_view(), name="member"),
    path("clubs/<slug:slug>/invitations/", invitations.InvitationList.as_view(), name="invitations"),
    path(
        "clubs/<slug:slug>/invitations/<slug:invitation_id>/", invitations.InvitationDetail.as_view(), name="invitation"
    ),
    path("clubs/<slug:slug>/tokens/", tokens.TokenList.as_view(), name="tokens"),
    path("clubs/<slug:slug>/tokens/<slug:token_id>/", tokens.TokenDetail.as_view(), name="token"),
    path("clubs/<slug:slug>/seasons/", seasons.SeasonList.as_view(), name="seasons"),
    path("clubs/<slug:slug>/seasons/<slug:season_id>/", seasons.SeasonDetail.as_view(), name="season"),
]
