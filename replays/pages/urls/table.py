from django.urls import path
from django.views.i18n import set_language

from replays.pages.table import calculator, replay, rules, sheet

urlpatterns = [
    path("language/", set_language, name="language"),
    path("calculator/", calculator.Calculator.as_view(), name="calculator"),
    path("calculator/result/", calculator.CalculatorResult.as_view(), name="calculator-result"),
    path("calculator/tiles/", calculator.spell_tiles, name="spell-tiles"),
    path("rules/", rules.Rules.as_view(), name="rules"),
    path("clubs/<slug:slug>/sheet/", sheet.NewSheet.as_view(), name="new-sheet"),
    path("games/<slug:game_id>/sheet/", sheet.Sheet.as_view(), name="sheet"),
    path("games/<slug:game_id>/sheet/standing/", sheet.SheetStanding.as_view(), name="sheet-standing"),
    path("games/<slug:game_id>/sheet/preview/", sheet.SheetPreview.as_view(), name="sheet-preview"),
    path("games/<slug:game_id>/hands/<int:number>/", replay.Replay.as_view(), name="replay"),
    path("games/<slug:game_id>/hands/<int:number>/hints/", replay.ReplayHints.as_view(), name="replay-hints"),
]
