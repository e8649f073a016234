from django.db import models


class Note(models.Model):
    text = models.TextField()

    objects = models.Manager["Note"]()

    def __str__(self) -> str:
        return self.text
