id: dscore-wards
type: bash
repo:
  name: dscore
  git: https://github.com/nryant/dscore
  commit: e02f949ac6592279300a2c33d03daf9e0c12fd27
instruction: |
  Score our diarizer with dscore. ours/reference.json has the true speaker turns of each recording,
  and the part of it that was transcribed and is to be scored. ours/diarizer.csv has our output.

  For the DER, forgive 0.25 s on each side of a reference boundary, and score overlapping speech.
  The overall DER is the error time of all the recordings over their scored speaker time. For the
  JER, leave out reference speakers who talk for less than 3 s in a recording. Write overall.txt
  with the lines `DER X` and `JER X`, as percentages with two decimals.
arguments:
  collar: 0.25
  output: overall.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 intervaltree==3.1.0 tabulate==0.9.0
reference: |
  # The option is left as text.
  sed -i "s/'--jer_min_ref_dur', nargs=None,/'--jer_min_ref_dur', type=float,/" score.py
  python - <<'END'
  import csv, json
  # What follows the last dot of a name in the map is taken for a file's ending.
  safe = lambda name: name.replace(".", "_").replace(" ", "_")
  def turn(file, name, start, end, speaker):
      print("SPEAKER", safe(name), 1, f"{start:.3f} {end - start:.3f} <NA> <NA>", safe(speaker), "<NA> <NA>", file=file)
  with open("ref.rttm", "w") as ref, open("sys.rttm", "w") as system, open("all.uem", "w") as uem:
      for one in json.load(open("ours/reference.json")):
          print(safe(one["recording"]), 1, *one["transcribed"], file=uem)
          for said in one["turns"]:
              turn(ref, one["recording"], said["start"], said["end"], said["speaker"])
      for name, speaker, start, end in list(csv.reader(open("ours/diarizer.csv")))[1:]:
          turn(system, name, int(start) / 1000, int(end) / 1000, speaker)
  END
  # The overall DER leaves out the false alarms in a recording with no reference speech.
  sed -i "s/^    global_der = file_to_der_base\['ALL'\]$/& + 100 * sum(t.dur for t in sys_turns if t.file_id not in file_ids) \/ scored_speaker_times[file_ids.index('ALL')]/" scorelib/metrics.py
  python score.py -r ref.rttm -s sys.rttm -u all.uem --collar 0.25 --jer_min_ref_dur 3 2>/dev/null |
    awk '/OVERALL/ {print "DER", $4; print "JER", $5}' > overall.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import json
    import numpy as np
    r = np.random.RandomState(7)
    recordings = []
    with open("ours/diarizer.csv", "w") as file:
        print("recording,speaker,start_ms,end_ms", file=file)
        for name in ("ward3.day.mic1", "ward3.day.mic2", "ward3.night.mic1", "ward5.day.mic1"):
            at, turns, who = 2100, [], 0
            while at < 17000:
                who, length = (who + r.randint(1, 3)) % 3, r.randint(250, 700)
                speaker, length = (3, 150) if len(turns) == 5 else (who, length)
                if "night" not in name:
                    turns.append({"speaker": f"Nurse {'ABCD'[speaker]}", "start": at / 100, "end": (at + length) / 100})
                if r.rand() < (0.3 if "night" in name else 0.93):
                    heard = who if r.rand() < 0.9 else 4
                    print(name, heard, 10 * (at + r.randint(-40, 40)), 10 * (at + length + r.randint(-40, 40)), sep=",", file=file)
                at += length + r.randint(-60, 150)
            print(name, 1, 3000, 12000, sep=",", file=file)
            recordings.append({"recording": name, "transcribed": [20, 185], "turns": turns})
    json.dump(recordings, open("ours/reference.json", "w"), indent=1)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: scorelib.metrics.jer
  files:
  - overall.txt
  results:
    overall.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- speech
- old-environment
- own-data
- silently-wrong
- figure
metadata:
  licence: BSD-2-Clause
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
