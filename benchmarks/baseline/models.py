from typing import ClassVar

from django.db import models


class Note(models.Model):
    text = models.TextField()
    data = models.BinaryField(null=True)

    objects: ClassVar[models.Manager["Note"]] = models.Manager()

    def __str__(self) -> str:
        return self.text
