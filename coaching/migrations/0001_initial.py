import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import coaching.models.my_day


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("devices", "0001_initial"),
        ("insights", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CheckInSettings",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="check_in_settings",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("habits", models.JSONField(default=coaching.models.my_day.usual_habits)),
                ("remind", models.BooleanField(default=False)),
                ("look_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Intake",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="intake",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("birth_year", models.PositiveSmallIntegerField(null=True)),
                (
                    "sex",
                    models.CharField(
                        blank=True,
                        choices=[("female", "Female"), ("male", "Male"), ("other", "Other")],
                        max_length=10,
                    ),
                ),
                ("height_cm", models.FloatField(null=True)),
                (
                    "work",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("days", "Regular days"),
                            ("nights", "Regular nights"),
                            ("shifts", "Changing shifts"),
                            ("irregular", "Irregular hours"),
                            ("none", "Not working"),
                        ],
                        max_length=10,
                    ),
                ),
                ("medication", models.TextField(blank=True)),
                ("pregnant", models.BooleanField(null=True)),
                ("snores", models.BooleanField(null=True)),
                ("dozes_driving", models.BooleanField(null=True)),
                ("warned_at", models.DateTimeField(null=True)),
                ("changed_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="NoticeChoices",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("email_off", models.JSONField(default=list)),
                ("push_off", models.JSONField(default=list)),
                ("quiet_from", models.TimeField(blank=True, null=True)),
                ("quiet_until", models.TimeField(blank=True, null=True)),
                ("email_waits", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="PlanChoices",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="plan_choices",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("priorities", models.JSONField(default=dict)),
                ("left_out", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Recommendation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("guideline", models.CharField(blank=True, max_length=100)),
                ("topic", models.CharField(blank=True, max_length=100)),
                ("title", models.CharField(max_length=300)),
                ("text", models.TextField()),
                ("action", models.TextField()),
                ("chart", models.JSONField(null=True)),
                ("kinds", models.PositiveIntegerField()),
                ("released_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("kept_at", models.DateTimeField(null=True)),
                ("lever", models.CharField(blank=True, max_length=100)),
                ("habit", models.CharField(blank=True, max_length=100)),
                ("direction", models.SmallIntegerField(default=0)),
                ("target", models.FloatField(null=True)),
                ("outcome", models.CharField(blank=True, max_length=100)),
                ("basis", models.JSONField(default=dict)),
                (
                    "response",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("trying", "I'll try it"),
                            ("declined", "Not for me"),
                            ("helped", "This helped"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "coach",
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
                        related_name="recommendations",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "ordering": ["-released_at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="ReplyHours",
            fields=[
                (
                    "coach",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("text", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="ScoreChoices",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="score_choices",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("least_asleep_minutes", models.PositiveSmallIntegerField(default=420)),
                ("quality_over_pct", models.PositiveSmallIntegerField(default=60, null=True)),
                ("guess_in_ten", models.PositiveSmallIntegerField(null=True)),
                ("guess_nights", models.PositiveSmallIntegerField(default=10)),
                ("goal_in_week", models.PositiveSmallIntegerField(default=5)),
                ("hidden_by_member", models.BooleanField(default=False)),
                ("hidden_by_coach", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Summary",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("version", models.PositiveSmallIntegerField()),
                ("data", models.JSONField()),
                ("episodes", models.JSONField(default=dict)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="UrgentHelp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=1000)),
            ],
        ),
        migrations.CreateModel(
            name="Usefulness",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by_family", models.JSONField()),
                ("opinions", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="FollowUp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kinds", models.PositiveIntegerField()),
                ("verdict", models.CharField(blank=True, max_length=12)),
                ("result", models.JSONField(default=dict)),
                ("shared_at", models.DateTimeField(null=True)),
                ("start", models.DateField()),
                ("end", models.DateField()),
                ("weeks", models.PositiveSmallIntegerField(default=4)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="follow_ups",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "ordering": ["-start", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="Goal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=200)),
                ("reached", models.BooleanField(default=False)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="goals",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "ordering": ["reached", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "coach",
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
                        related_name="notes",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "ordering": ["-at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("purpose", models.CharField(max_length=30)),
                ("key", models.CharField(max_length=200)),
                ("path", models.CharField(max_length=300)),
                ("counts", models.JSONField(default=list)),
                ("due_at", models.DateTimeField()),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="accounts.member",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recommendation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="coaching.recommendation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pause",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("illness", "Illness"),
                            ("travel", "Travel"),
                            ("medication", "A change of medication"),
                        ],
                        max_length=12,
                    ),
                ),
                ("first", models.DateField()),
                ("last", models.DateField(blank=True, null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pauses",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "ordering": ["-first", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="PushSubscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("endpoint", models.CharField(max_length=2000, unique=True)),
                ("p256dh", models.CharField(max_length=100)),
                ("auth", models.CharField(max_length=30)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="push_subscriptions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("channel", models.CharField(choices=[("email", "Email"), ("push", "Push")], max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Email on its way"),
                            ("sent", "Email sent"),
                            ("filed", "No email was sent, because no mail server is set up"),
                            ("failed", "The email could not be sent"),
                            ("dropped", "No email was sent"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("error", models.CharField(blank=True, max_length=200)),
                (
                    "notice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="coaching.notice",
                    ),
                ),
                (
                    "subscription",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="coaching.pushsubscription",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="ranking",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("kinds", models.PositiveIntegerField()),
                ("revision", models.PositiveBigIntegerField()),
                ("changes", models.PositiveBigIntegerField()),
                ("basis", models.CharField(max_length=60)),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField()),
                ("urgency", models.TextField()),
                ("pressing", models.BooleanField()),
                ("queued", models.PositiveIntegerField()),
                ("later", models.PositiveIntegerField()),
                ("queued_at", models.DateTimeField(null=True)),
                ("faded_at", models.DateTimeField(null=True)),
                (
                    "coach",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "recommendation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="receipt",
                        serialize=False,
                        to="coaching.recommendation",
                    ),
                ),
                ("read_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("from_member", models.BooleanField()),
                ("text", models.TextField()),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("read_at", models.DateTimeField(null=True)),
                ("awaits_reply", models.BooleanField(default=False)),
                (
                    "coach",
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
                        related_name="messages",
                        to="accounts.member",
                    ),
                ),
                (
                    "recommendation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="messages",
                        to="coaching.recommendation",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Followed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateField()),
                ("outcome", models.CharField(max_length=100)),
                ("adherence", models.JSONField(default=dict)),
                (
                    "decision",
                    models.CharField(
                        blank=True,
                        choices=[("continued", "Continued"), ("changed", "Changed"), ("retired", "Retired")],
                        max_length=10,
                    ),
                ),
                (
                    "follow_up",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="coaching.followup",
                    ),
                ),
                (
                    "recommendation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="followed",
                        to="coaching.recommendation",
                    ),
                ),
            ],
            options={
                "ordering": ["start", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Restriction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("topic", models.CharField(max_length=100)),
                ("reason", models.CharField(blank=True, max_length=200)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "coach",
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
                        related_name="restrictions",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.CharField(max_length=200)),
                ("kinds", models.PositiveIntegerField()),
                (
                    "decision",
                    models.CharField(
                        choices=[("approved", "Approved"), ("rejected", "Rejected"), ("snoozed", "Snoozed")],
                        max_length=10,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("not_useful", "Not useful"),
                            ("known", "They know this already"),
                            ("doubtful", "I doubt that it is true"),
                            ("unsuitable", "Not right for this member"),
                        ],
                        max_length=12,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("until", models.DateTimeField(null=True)),
                ("topic", models.CharField(max_length=100)),
                ("good_news", models.BooleanField(default=False)),
                (
                    "coach",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "finding",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="review",
                        to="insights.finding",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="accounts.member",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="recommendation",
            name="review",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="recommendation",
                to="coaching.review",
            ),
        ),
        migrations.CreateModel(
            name="ScreeningApproval",
            fields=[
                (
                    "screening",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="approval",
                        serialize=False,
                        to="insights.screening",
                    ),
                ),
                ("about", models.TextField()),
                ("at", models.DateTimeField(auto_now=True)),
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
            name="ScreeningOptIn",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="screening_opt_in",
                        serialize=False,
                        to="accounts.member",
                    ),
                ),
                ("at", models.DateTimeField(auto_now=True)),
                (
                    "coach",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Skip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                (
                    "recommendation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="coaching.recommendation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Triaged",
            fields=[
                (
                    "finding",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="insights.finding",
                    ),
                ),
                ("type", models.CharField(max_length=10)),
                ("state", models.CharField(max_length=10)),
                ("place", models.PositiveSmallIntegerField()),
                ("worth", models.FloatField()),
                (
                    "ranking",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="coaching.ranking",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lever", models.CharField(max_length=100)),
                ("date", models.DateField()),
                ("kept", models.BooleanField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adherence_answers",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "lever", "date"), name="one_adherence_answer")
                ],
            },
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("group", models.CharField(blank=True, max_length=40)),
                ("next_check_in", models.DateField(null=True)),
                ("seen", models.JSONField(default=list)),
                (
                    "coach",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("member", "coach"), name="one_case")],
            },
        ),
        migrations.CreateModel(
            name="CheckIn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("bedtime", models.TimeField()),
                ("wake_time", models.TimeField()),
                ("rating", models.PositiveSmallIntegerField(null=True)),
                ("recalled", models.BooleanField()),
                ("corrected", models.JSONField(default=list)),
                ("diary", models.JSONField(default=dict)),
                ("habits", models.JSONField(default=dict)),
                ("saved_at", models.DateTimeField(auto_now=True)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="check_ins",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("member", "date"), name="one_check_in")],
            },
        ),
        migrations.CreateModel(
            name="Command",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("date", models.DateField()),
                (
                    "appliance",
                    models.CharField(
                        choices=[
                            ("thermostat", "Thermostat"),
                            ("humidifier", "Humidifier or dehumidifier"),
                            ("light", "Light"),
                            ("speaker", "Speaker"),
                        ],
                        max_length=10,
                    ),
                ),
                ("entity", models.CharField(max_length=255)),
                ("name", models.CharField(max_length=100)),
                ("due_at", models.DateTimeField()),
                ("undo_at", models.DateTimeField()),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("send", "Send"),
                            ("check", "Check"),
                            ("undo", "Undo"),
                            ("check_undo", "Check Undo"),
                            ("over", "Over"),
                        ],
                        db_index=True,
                        default="send",
                        max_length=10,
                    ),
                ),
                ("sent_at", models.DateTimeField(null=True)),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("under_way", "Under way"),
                            ("done", "Done"),
                            ("partly", "Partly done"),
                            ("left", "Left alone"),
                            ("dropped", "Dropped"),
                            ("failed", "Not carried out"),
                            ("unsure", "Not confirmed"),
                        ],
                        default="under_way",
                        max_length=10,
                    ),
                ),
                ("evening", models.TextField(blank=True)),
                ("morning", models.TextField(blank=True)),
                (
                    "home",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="devices.home",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="commands",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "date", "appliance"), name="one_command")
                ],
            },
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kinds", models.PositiveIntegerField()),
                ("verdict", models.CharField(blank=True, max_length=12)),
                ("result", models.JSONField(default=dict)),
                ("shared_at", models.DateTimeField(null=True)),
                ("proposed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("declined", "Declined"),
                            ("running", "Running"),
                            ("stopped", "Stopped"),
                            ("finished", "Finished"),
                        ],
                        default="proposed",
                        max_length=10,
                    ),
                ),
                ("lever_key", models.CharField(max_length=100)),
                ("direction", models.SmallIntegerField()),
                ("target", models.FloatField()),
                ("usual", models.FloatField(null=True)),
                ("outcome", models.CharField(max_length=100)),
                ("days", models.PositiveSmallIntegerField()),
                ("period", models.PositiveSmallIntegerField()),
                ("washout", models.PositiveSmallIntegerField()),
                ("detectable", models.FloatField()),
                ("start", models.DateField(null=True)),
                ("end", models.DateField(null=True)),
                ("arms", models.JSONField(default=list)),
                ("stopped_because", models.CharField(blank=True, max_length=100)),
                ("filed_at", models.DateTimeField(null=True)),
                (
                    "coach",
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
                        related_name="experiments",
                        to="accounts.member",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state__in", ("proposed", "running"))),
                        fields=("member",),
                        name="one_live_experiment",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="OptIn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "appliance",
                    models.CharField(
                        choices=[
                            ("thermostat", "Thermostat"),
                            ("humidifier", "Humidifier or dehumidifier"),
                            ("light", "Light"),
                            ("speaker", "Speaker"),
                        ],
                        max_length=10,
                    ),
                ),
                ("entity", models.CharField(max_length=255)),
                ("name", models.CharField(max_length=100)),
                ("limit", models.FloatField()),
                ("sound", models.CharField(blank=True, max_length=500)),
                (
                    "home",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="opt_ins",
                        to="devices.home",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("home", "appliance"), name="one_opt_in")],
            },
        ),
        migrations.AddConstraint(
            model_name="notice",
            constraint=models.UniqueConstraint(fields=("user", "purpose", "key"), name="one_notice"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("read_at", None)), fields=["coach"], name="unread_messages"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("awaits_reply", True)), fields=["member"], name="unanswered_messages"
            ),
        ),
        migrations.AddConstraint(
            model_name="restriction",
            constraint=models.UniqueConstraint(fields=("member", "topic"), name="one_restriction"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["entry", "member", "decision"], name="reviews_by_entry"),
        ),
        migrations.AddIndex(
            model_name="recommendation",
            index=models.Index(
                condition=models.Q(("response", ""), _negated=True),
                fields=["review", "response"],
                name="answers",
            ),
        ),
        migrations.AddConstraint(
            model_name="skip",
            constraint=models.UniqueConstraint(fields=("recommendation", "date"), name="one_skip"),
        ),
        migrations.AddIndex(
            model_name="triaged",
            index=models.Index(fields=["ranking", "state", "type"], name="findings_of_a_ranking"),
        ),
        migrations.AddIndex(
            model_name="triaged",
            index=models.Index(fields=["state", "finding"], name="findings_by_state"),
        ),
        migrations.AddIndex(
            model_name="triaged",
            index=models.Index(fields=["state", "place", "-worth", "finding"], name="review_order"),
        ),
    ]
