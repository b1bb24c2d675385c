import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import insights.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Prior",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", insights.models.fields.OpaqueJSONField()),
                ("fitted_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="RoutineModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("weights", models.BinaryField(null=True)),
                ("fingerprint", models.CharField(max_length=32)),
                ("members", models.PositiveIntegerField()),
                ("days", models.PositiveIntegerField()),
                ("trained_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Screening",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cohort", models.CharField(max_length=255)),
                ("trained_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Acceptance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("entries", models.JSONField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mined",
            fields=[
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="mined",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("method_version", models.PositiveIntegerField(default=0)),
                ("summary", insights.models.fields.OpaqueJSONField(default=dict)),
                (
                    "prior",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="insights.prior"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Routine",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="routine",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("day_kinds", models.JSONField()),
                ("changed_since", models.DateField(null=True)),
                ("change_noticed", models.DateField(null=True)),
                ("differences", models.JSONField(default=list)),
                (
                    "model",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="insights.routinemodel"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ScreeningModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("channels", models.CharField(max_length=20)),
                ("weights", models.BinaryField()),
                ("card", models.JSONField()),
                (
                    "screening",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trained",
                        to="insights.screening",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Validation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(db_index=True, max_length=200)),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("enabled", models.BooleanField()),
                ("wording", models.TextField(blank=True)),
                ("action", models.TextField(blank=True)),
                ("tolerance", models.FloatField(default=1)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BedtimeEstimate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("bedtime", models.PositiveSmallIntegerField()),
                ("low", models.PositiveSmallIntegerField()),
                ("high", models.PositiveSmallIntegerField()),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bedtime_estimates",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "date"), name="one_bedtime_estimate")
                ],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("type", models.CharField(choices=[("insight", "Insight"), ("rule", "Rule")], max_length=10)),
                ("key", models.CharField(max_length=300)),
                ("family", models.CharField(max_length=200)),
                ("topic", models.CharField(max_length=200)),
                ("entry", models.CharField(max_length=200)),
                ("metrics", models.JSONField()),
                ("kinds", models.PositiveIntegerField()),
                ("standing", models.BooleanField(default=True)),
                ("confidence", models.FloatField()),
                ("priority", models.FloatField()),
                ("facts", models.JSONField()),
                ("evidence", insights.models.fields.OpaqueJSONField()),
                ("version", models.CharField(max_length=16)),
                ("data_until", models.DateField()),
                ("found_at", models.DateTimeField(auto_now_add=True)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "type", "key"), name="one_finding")
                ],
            },
        ),
        migrations.CreateModel(
            name="TagLever",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tag", models.CharField(max_length=100)),
                (
                    "healthy",
                    models.SmallIntegerField(
                        choices=[(1, "More of it is healthy"), (-1, "Less of it is healthy")]
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tag_levers",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("member", "tag"), name="one_tag_lever")],
            },
        ),
    ]
