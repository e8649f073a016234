import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import games.models.ids
import replays.models.installation


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="AuditSchedule",
            fields=[
                (
                    "club",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="games.club",
                    ),
                ),
                ("enabled", models.BooleanField(default=False)),
                ("hour", models.PositiveSmallIntegerField(default=3)),
                ("last_day", models.DateField(null=True)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("hour__lt", 24)), name="audit_hour_in_day")],
            },
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("salt", models.CharField(default=replays.models.installation.new_salt, max_length=32)),
                ("is_claimed", models.BooleanField(default=False)),
                ("had_demo", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("pk", 1)), name="one_installation")],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    games.models.ids.PublicIdField(
                        default=games.models.ids.new_public_id, editable=False, max_length=16, unique=True
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("params", models.JSONField(default=dict)),
                ("summary", models.JSONField(default=dict)),
                ("progress", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(null=True)),
                ("error", models.TextField(blank=True)),
                ("requested_by", models.TextField(blank=True)),
                ("runs_in_command", models.BooleanField(default=False)),
                ("ticket", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="games.club",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("file", models.TextField(blank=True)),
                ("line", models.PositiveBigIntegerField(null=True)),
                ("type", models.CharField(max_length=10)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("created", "Added"),
                            ("existing", "Already there"),
                            ("refused", "Refused"),
                            ("skipped", "Skipped"),
                        ],
                        max_length=10,
                    ),
                ),
                ("game_id", models.CharField(blank=True, max_length=16)),
                ("verdict", models.CharField(blank=True, max_length=20)),
                ("new_players", models.JSONField(default=list)),
                ("code", models.CharField(blank=True, max_length=40)),
                ("detail", models.TextField(blank=True)),
                ("errors", models.JSONField(default=list)),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="import_results",
                        to="replays.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    games.models.ids.PublicIdField(
                        default=games.models.ids.new_public_id, editable=False, max_length=16, unique=True
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("hand", models.PositiveIntegerField(null=True)),
                ("move", models.PositiveIntegerField(null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("illegal_move", "Illegal move"),
                            ("false_win", "False win"),
                            ("wrong_score", "Wrong score"),
                            ("incomplete_hand", "Incomplete hand"),
                            ("digest_mismatch", "Altered record"),
                            ("broken_chain", "Broken chain of revisions"),
                            ("verdict_changed", "Changed verdict"),
                            ("duplicate_deal", "Repeated wall or deal"),
                            ("unreadable", "Unreadable data"),
                            ("score_changed", "Changed score"),
                        ],
                        max_length=20,
                    ),
                ),
                ("data", models.BinaryField()),
                ("proposal", models.CharField(blank=True, max_length=64)),
                (
                    "resolution",
                    models.CharField(
                        blank=True, choices=[("applied", "applied"), ("outdated", "outdated")], max_length=10
                    ),
                ),
                ("resolved_by", models.TextField(blank=True)),
                (
                    "game",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.game"),
                ),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="replays.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cursor", models.JSONField(default=dict)),
                ("is_last", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease", models.UUIDField(null=True)),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="replays.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("deals", models.BinaryField()),
                ("tallies", models.JSONField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="audit_parts", to="replays.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditedPlayer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("figures", models.JSONField()),
                (
                    "player",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.player"),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="audited_players", to="replays.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ledger",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("building", "Building"), ("live", "Live"), ("retired", "Retired")],
                        default="building",
                        max_length=10,
                    ),
                ),
                ("method", models.PositiveSmallIntegerField()),
                ("settings_version", models.IntegerField()),
                ("scanned_time", models.DateTimeField(null=True)),
                ("scanned_game", models.BigIntegerField(default=0)),
                ("is_scanned", models.BooleanField(default=False)),
                ("position", models.BigIntegerField()),
                ("version", models.BigIntegerField(default=0)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ledgers", to="games.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LedgerEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game_id", models.BigIntegerField()),
                ("day", models.DateField()),
                ("data", models.BinaryField()),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="replays.ledger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LeftOutTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("variant", models.CharField(max_length=20)),
                ("span", models.BigIntegerField()),
                ("counts", models.JSONField()),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="left_out",
                        to="replays.ledger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlayerTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("variant", models.CharField(max_length=20)),
                ("span", models.BigIntegerField()),
                ("player_id", models.BigIntegerField()),
                ("figures", models.BinaryField()),
                ("curve", models.BinaryField()),
                ("tally", models.BinaryField()),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="totals",
                        to="replays.ledger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RehearsedKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rehearsed_keys",
                        to="replays.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("size", models.BigIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="upload", to="replays.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadPiece",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="replays.upload",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["club", "kind", "id"], name="job_by_club"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("finished_at", None)), fields=["touched_at"], name="job_unfinished"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("finished_at", None), ("status__in", ["queued", "running"])),
                    models.Q(("finished_at__isnull", False), ("status__in", ["done", "failed", "cancelled"])),
                    _connector="OR",
                ),
                name="job_finished_when_over",
            ),
        ),
        migrations.AddConstraint(
            model_name="importresult",
            constraint=models.UniqueConstraint(fields=("job", "number"), name="import_result_once"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(fields=["job", "game", "id"], name="finding_by_audit"),
        ),
        migrations.AddConstraint(
            model_name="ledger",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "retired"), _negated=True),
                fields=("club", "state"),
                name="ledger_one_live_one_building",
            ),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(fields=["ledger", "day"], name="ledger_entry_by_day"),
        ),
        migrations.AddConstraint(
            model_name="ledgerentry",
            constraint=models.UniqueConstraint(fields=("ledger", "game_id"), name="ledger_entry_once"),
        ),
        migrations.AddConstraint(
            model_name="leftouttotal",
            constraint=models.UniqueConstraint(fields=("ledger", "variant", "span"), name="left_out_total_once"),
        ),
        migrations.AddConstraint(
            model_name="playertotal",
            constraint=models.UniqueConstraint(
                fields=("ledger", "variant", "span", "player_id"), name="player_total_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="rehearsedkey",
            constraint=models.UniqueConstraint(fields=("job", "key"), name="rehearsed_key_once"),
        ),
        migrations.AddConstraint(
            model_name="uploadpiece",
            constraint=models.UniqueConstraint(fields=("upload", "number"), name="upload_piece_once"),
        ),
    ]
