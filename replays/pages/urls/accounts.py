from django.urls import path

from replays.pages.accounts import founding, home, joining, sessions

urlpatterns = [
    path("", home.Home.as_view(), name="home"),
    path("sign-in/", sessions.SignIn.as_view(), name="sign-in"),
    path("sign-out/", sessions.SignOut.as_view(), name="sign-out"),
    path("account/", sessions.Account.as_view(), name="account"),
    path("account/password/", sessions.Password.as_view(), name="password"),
    path("join/<slug:secret>/", joining.Join.as_view(), name="join"),
    path("first-run/<slug:secret>/", founding.FirstRun.as_view(), name="first-run"),
    path("new-club/", founding.NewClub.as_view(), name="new-club"),
]
