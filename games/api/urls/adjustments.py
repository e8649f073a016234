from django.urls import path

from games.api import adjustments

ADJUSTMENT = "clubs/<slug:slug>/adjustments/<slug:adjustment_id>/"

urlpatterns = [
    path("clubs/<slug:slug>/adjustments/", adjustments.AdjustmentList.as_view(), name="adjustments"),
    path(ADJUSTMENT, adjustments.AdjustmentDetail.as_view(), name="adjustment"),
    path(f"{ADJUSTMENT}cancel/", adjustments.CancelAdjustment.as_view(), name="adjustment-cancel"),
]
