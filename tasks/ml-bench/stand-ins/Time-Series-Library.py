"""The data sets that the rows name, each with its real number of channels."""

from pathlib import Path

import numpy
import pandas

random = numpy.random.RandomState(0)


def series(length, channels):
    phases = numpy.arange(length)[:, None] / 4 + random.uniform(0, 6, channels)
    return (50 + 20 * numpy.sin(phases) + random.normal(0, 3, phases.shape)).round()


def place(name):
    path = Path("dataset", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


# The loader cuts ETT at fixed rows, and a tenth of the others must outlast a forecast of 720.
for name, length, channels, step in (
    ("ETT-small/ETTh1", 14400, 7, "H"),
    ("ETT-small/ETTm1", 57600, 7, "15min"),
    ("electricity/electricity", 2000, 321, "H"),
    ("traffic/traffic", 7600, 862, "H"),
    ("weather/weather", 7600, 21, "10min"),
):
    dates = pandas.date_range("2016-07-01", periods=length, freq=step, name="date")
    table = pandas.DataFrame(series(length, channels), dates, [*range(channels - 1), "OT"], int)
    table.to_csv(place(f"{name}.csv"))

for name, channels in (("MSL", 55), ("SMAP", 25)):
    for part in ("train", "test"):
        numpy.save(place(f"{name}/{name}_{part}.npy"), series(1000, channels))
    numpy.save(place(f"{name}/{name}_test_label.npy"), numpy.arange(1000) % 100 > 94)

for name, cases, channels, classes in (
    ("EthanolConcentration", 40, 3, 4),
    ("FaceDetection", 12, 144, 2),
    ("PEMS-SF", 7, 963, 7),
    ("SpokenArabicDigits", 40, 13, 10),
):
    for part in ("TRAIN", "TEST"):
        labels = " ".join(map(str, range(classes)))
        lines = [f"@problemName {name}", "@timeStamps false", "@univariate false"]
        lines += [f"@classLabel true {labels}", "@data"]
        for case in range(cases):
            values = (",".join(map(str, channel)) for channel in series(48, channels).T)
            lines.append(":".join([*values, str(case % classes)]))
        place(f"{name}/{name}_{part}.ts").write_text("\n".join([*lines, ""]))

info, past, future = [], [], []
for pattern, frequency, horizon in (
    ("Yearly", 1, 6),
    ("Quarterly", 4, 8),
    ("Monthly", 12, 18),
    ("Weekly", 1, 13),
    ("Daily", 1, 14),
    ("Hourly", 24, 48),
):
    for number, values in enumerate(series(700 + horizon, 64).T, 1):
        info.append((f"{pattern[0]}{number}", "Other", frequency, horizon, pattern))
        past.append(values[number:700])
        future.append(values[700:])
columns = ["M4id", "category", "Frequency", "Horizon", "SP"]
pandas.DataFrame(info, columns=columns).to_csv(place("m4/M4-info.csv"), index=False)
# Despite their names, the real files are pickled arrays of arrays.
for name, parts in (("training", past), ("test", future)):
    numpy.array(parts, object).dump(str(place(f"m4/{name}.npz")))
naive = [[row[0], *[values[-1]] * row[3]] for row, values in zip(info, past)]
pandas.DataFrame(naive).to_csv(place("m4/submission-Naive2.csv"), index=False)
