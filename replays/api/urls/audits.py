from django.urls import path

from replays.api.audits import findings, views

AUDITS = "clubs/<slug:slug>/audits/"
AUDIT = AUDITS + "<slug:audit_id>/"

urlpatterns = [
    path(AUDITS, views.AuditList.as_view(), name="audits"),
    path(AUDITS + "schedule/", views.AuditScheduleView.as_view(), name="audit-schedule"),
    path(AUDIT, views.AuditDetail.as_view(), name="audit"),
    path(AUDIT + "cancel/", views.AuditCancel.as_view(), name="audit-cancel"),
    path(AUDIT + "apply/", findings.ApplyAll.as_view(), name="audit-apply"),
    path(AUDIT + "findings/", findings.FindingList.as_view(), name="findings"),
    path(AUDIT + "findings/<slug:finding_id>/apply/", findings.ApplyOne.as_view(), name="finding-apply"),
]
