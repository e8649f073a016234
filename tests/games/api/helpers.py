from rest_framework.test import APIClient

API = "/api/v1"
CLUB = f"{API}/clubs/riverside"


def signed_in(user):
    client = APIClient()
    client.force_login(user)
    return client


def bearing(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def refusal(response):
    """The status, the code and the pointers of a problem document."""
    assert response["Content-Type"] == "application/problem+json", response.content
    problem = response.json()
    assert problem["status"] == response.status_code
    return response.status_code, problem["code"], *(fault["pointer"] for fault in problem["errors"])
