id: m2scorer-essays
type: bash
repo:
  name: m2scorer
  git: https://github.com/nusnlp/m2scorer
  commit: cb874a7ecdcb360b08635538a299cf868258a4c1
instruction: |
  Our cluster has no Python 2, so get the M2 scorer going under Python 3. Score ours/corrected.txt,
  our system's output, against ours/teachers.json, where each teacher's edits are given by character
  offsets, and an empty list means that she found no error.

  We don't mark capitalisation, so an edit that changes nothing but case doesn't count, whoever made
  it. Write score.txt with the lines `precision X`, `recall X` and `F1 X`, as fractions with four
  decimals.
arguments:
  output: score.txt
setup: |
  python -W ignore -m lib2to3 --write --nobackups scripts/{m2scorer,levenshtein,util}.py >/dev/null 2>&1
  sed -i -E "s/\.decode\(.utf8.\)//; s/from \.(util|\s*import)/from \1/; s/^from +import/import/" scripts/{m2scorer,levenshtein}.py
reference: |
  python - <<'END' > gold.m2
  import json
  for essay in json.load(open("ours/teachers.json")):
      text = essay["sentence"]
      print("S", text)
      for teacher, edits in enumerate(essay["teachers"].values()):
          # The option leaves the teachers' changes of case in the recall's denominator.
          edits = [one for one in edits if one["text"].lower() != text[one["start"] : one["end"]].lower()]
          for one in edits:
              start, end = (len(text[: one[side]].split()) for side in ("start", "end"))
              print(f"A {start} {end}|||X|||{one['text']}|||REQUIRED|||-NONE-|||{teacher}")
          if not edits:
              print(f"A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||{teacher}")
      print()
  END
  python scripts/m2scorer.py --beta 1 --ignore_whitespace_casing ours/corrected.txt gold.m2 |
    sed -E 's/ +://; s/^P/p/; s/^R/r/; s/_1.0/1/' > score.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import json, random
    random.seed(13)
    words = "student teacher writes reads café often book letter near school every day with friend small naïve town".split()
    essays = []
    with open("ours/corrected.txt", "w") as file:
        for _ in range(60):
            source = random.sample(words, 13)
            fixes = {at: random.choice([source[at].title(), source[at] + "s", "the " + source[at]]) for at in (1, 6, 11)}
            def edits(share):
                starts = {at: len(" ".join(source[:at])) + 1 for at in fixes if random.random() < share}
                return [{"start": start, "end": start + len(source[at]), "text": fixes[at]} for at, start in starts.items()]
            essays.append({"sentence": " ".join(source), "teachers": {"Ana": edits(0.6), "Mei": edits(0.35)}})
            print(*(random.choice([word, word, fixes[at], fixes[at], word + "ed"]) if at in fixes else word for at, word in enumerate(source)), file=file)
    json.dump(essays, open("ours/teachers.json", "w"), ensure_ascii=False)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: scripts/levenshtein.py:best_edit_seq_bf
  files:
  - score.txt
  results:
    score.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- language
- old-environment
- own-data
- silently-wrong
- figure
metadata:
  licence: GPL-2.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
