"""AutoSleep and Sleep as Android."""

from devices.reading.report import Report
from tests.devices.uploads import apple_record, apple_xml, days_in

OLDER = "In bed at,Until,Duration,Asleep,Time awake in bed,Fell asleep in,"
OLDER += "Quality sleep,Deep sleep,Heartrate,Tags,Notes\n"
NIGHT = "2026-03-04 23:00:00,2026-03-05 07:00:00,8:00,7:30,30,--,5:00,45,60"
FIXED = "Id,Tz,From,To,Sched,Hours,Rating,Comment,Framerate,Snore,Noise,Cycles,DeepSleep,LenAdjust,Geo"


def tags(day):
    return {name.removeprefix("tag:"): value for name, value in day.items() if name.startswith("tag:")}


def test_a_night_in_autosleep_and_in_apple_health_counts_once(tmp_path):
    copy = apple_record(
        "SleepAnalysis", "AutoSleep", "HKCategoryValueSleepAnalysisAsleep", "03-04 23:00", "03-05 06:30"
    )
    days = days_in(tmp_path, {"a.csv": f"{OLDER}{NIGHT},--,--\n", "export.xml": apple_xml(copy)})
    assert (days["03-04"]["sleep_minutes"], days["03-04"]["deep_minutes"]) == (450, 45)
    assert not any(day.get("nap_minutes") for day in days.values())


def test_a_sum_of_several_sleeps_is_not_passed_off_as_the_night(tmp_path):
    rows = NIGHT.replace("8:00,7:30", "8:50,8:20") + ",--,--\n"
    rows += "2026-03-06 07:00:00,2026-03-06 07:42:00,4:06,3:48,18,--,2:00,15,60,--,--\n"
    days = days_in(tmp_path, {"a.csv": OLDER + rows}, report=(report := Report()))
    assert days == {"03-04": {"bedtime": 23 * 60, "wake_time": 7 * 60}}
    assert [skipped.count for skipped in report.skipped.values()] == [2]


def test_a_row_that_lacks_a_cell_never_gives_its_heart_rate_as_deep_sleep(tmp_path):
    assert days_in(tmp_path, {"a.csv": f"{OLDER}{NIGHT},--\n"})["03-04"]["deep_minutes"] == 45
    shifted = days_in(tmp_path, {"a.csv": f"{OLDER}{NIGHT.replace(',--', '')},--,--\n"})["03-04"]
    assert shifted["sleep_minutes"] == 450 and "deep_minutes" not in shifted


def test_tags_and_short_notes_are_tags_and_sentences_stay_private(tmp_path):
    def night(cells):
        return tags(days_in(tmp_path, {"a.csv": f"{OLDER}{NIGHT},{cells}\n"})["03-04"])

    assert night('🍷 ☕,"Late meal, sauna"') == {"🍷": 1, "☕": 1, "late_meal": 1, "sauna": 1}
    assert night('--,"Argued with Sam about money, again"') == {}


def session(start, end, comment="", zone="Asia/Tokyo", rating="0.0", events=0):
    return (
        f'{FIXED},"23:43"{",Event" * events}\n"1","{zone}","{start}","{end}","","8.0","{rating}","{comment}",'
        f'"10000","0","0.1","5","0.5","-20","","0.7"{",DEEP_START-1" * events}\n{"," * 13}"289.5"\n'
    )


def test_sleeps_of_any_width_are_read_in_their_own_zone_with_the_members_own_tags(tmp_path):
    text = session("06. 03. 2026 23:00", "07. 03. 2026 7:00", "Slept well,\nat last #home #geo12 #sport_2x")
    text += session("05. 03. 2026 23:00", "06. 03. 2026 7:00", "#watch", rating="0.5", events=9)
    text += session("04. 03. 2026 23:00", "05. 03. 2026 7:00", "#sport", zone="GMT+09:00", rating="4.25")
    days = days_in(tmp_path, {"s.csv": text}, report=(report := Report()))
    assert [tags(days[f"03-0{n}"]) for n in (4, 5, 6)] == [{"sport": 1}, {"sport": 0}, {"sport": 1}]
    assert [days[f"03-0{n}"].get("night_rating") for n in (4, 5, 6)] == [4.25, None, None]
    assert {(day["bedtime"], day["sleep_minutes"]) for day in days.values()} == {(23 * 60, 460)}
    assert [skipped.count for skipped in report.skipped.values()] == [1]  # the rating under 1


def test_a_night_is_as_long_as_it_was_in_its_own_zone(tmp_path):
    text = session("07. 03. 2026 23:00", "08. 03. 2026 7:00", zone="America/New_York")
    assert days_in(tmp_path, {"s.csv": text})["03-07"]["in_bed_minutes"] == 7 * 60


def test_an_older_sleep_as_android_has_fewer_columns(tmp_path):
    header = "Id,Tz,From,To,Sched,Hours,Rating,Comment,Framerate,Snore,Noise,Cycles"
    row = "1,Europe/Berlin,0{0}. 03. 2014 23:00,0{1}. 03. 2014 7:00,,8.0,3.5,,10000,-1,-1.0,5"
    lines = [f"{header},23:10,23:20,Event"]
    for day in range(1, 8):
        lines += [row.format(day, day + 1) + (",1.2,1.3,X-1" if day > 1 else "")]
    assert days_in(tmp_path, {"s.csv": "\n".join(lines) + "\n"})["03-01"]["in_bed_minutes"] == 480


def test_each_sleep_is_read_by_its_own_header_and_one_that_is_cut_off_is_named(tmp_path):
    first, second, third = (session(f"{n}. 03. 2026 23:00", f"{n + 1}. 03. 2026 7:00") for n in (14, 15, 16))
    turned = "".join(",".join(reversed(line.split(","))) + "\n" for line in second.splitlines()[:2])
    text = turned + first + turned + third.partition(',"8.0"')[0]
    days = days_in(tmp_path, {"s.csv": text}, report=(report := Report()))
    assert {day: values["sleep_minutes"] for day, values in days.items()} == {"03-14": 460, "03-15": 460}
    assert [skipped.count for skipped in report.skipped.values()] == [1]
