id: ldsc-panel
type: bash
repo:
  name: ldsc
  git: https://github.com/bulik/ldsc
  commit: aa33296abac9569a6422ee6ba7eb4b902422cc74
instruction: |
  Compute LD scores for our cattle panel, ours/panel.vcf, with LDSC. The cluster has no Python 2, so
  it must run under Python 3. Leave out the animals in ours/related.txt, and then the SNPs with a
  minor allele frequency of 0.05 or less. A SNP's score is over the SNPs within 30 kb of it.

  Write ld.txt with a line for each chromosome, in order: its number, its number of SNPs, and their
  mean LD score to three decimals.
arguments:
  window: 30
  output: ld.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 bitarray==2.9.2
  for file in ldsc.py munge_sumstats.py ldscore/*.py; do expand $file > /tmp/spaced; cp /tmp/spaced $file; done
  python -W ignore -m lib2to3 --write --nobackups ldsc.py munge_sumstats.py ldscore >/dev/null 2>&1
  sed -i -E "s/\.ix\[/.iloc[/; s/'wb'\)/'w')/; s/format_exc\(ex\)/format_exc()/; s/'precision'/'display.precision'/" \
    ldsc.py munge_sumstats.py ldscore/*.py
reference: |
  python - <<'END'
  import numpy as np
  import pandas as pd
  panel = pd.read_csv("ours/panel.vcf", sep="\t", skiprows=1).drop(columns=open("ours/related.txt").read().split())
  for number, snps in panel.groupby("#CHROM"):
      calls = snps.iloc[:, 9:]
      snps.assign(CM=0)[["#CHROM", "ID", "CM", "POS", "REF", "ALT"]].to_csv(f"chr{number}.bim", sep="\t", header=False, index=False)
      open(f"chr{number}.fam", "w").writelines(f"{name} {name} 0 0 0 -9\n" for name in calls)
      codes = np.pad(calls.replace({"0|0": 0, "0|1": 2, "1|0": 2, "1|1": 3}), [(0, 0), (0, -calls.shape[1] % 4)])
      open(f"chr{number}.bed", "wb").write(b"\x6c\x1b\x01" + bytes((codes.reshape(-1, 4) @ [1, 4, 16, 64]).tolist()))
  END
  # Windows ignore chromosomes, and are rounded up to whole chunks of 50 SNPs.
  for number in 1 2 3; do
    python ldsc.py --l2 --bfile chr$number --maf 0.05 --ld-wind-kb 30 --chunk-size 1 --out chr$number >/dev/null
    zcat chr$number.l2.ldscore.gz | awk 'NR > 1 {sum += $4} END {printf "%d %d %.3f\n", $1, NR - 1, sum / (NR - 1)}'
  done > ld.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    r = np.random.RandomState(15)
    animals = [f"cow_{n}" for n in range(122)]
    open("ours/related.txt", "w").writelines(f"{name}\n" for name in animals[::9])
    with open("ours/panel.vcf", "w") as file:
        print("##fileformat=VCFv4.2\n#CHROM", *"POS ID REF ALT QUAL FILTER INFO FORMAT".split(), *animals, sep="\t", file=file)
        for chromosome in (1, 2, 3):
            founders = r.randint(5, size=(122, 2))
            for at in np.cumsum(r.randint(200, 4000, 300)):
                founders = np.where(r.rand(122, 2) < 0.015, r.randint(5, size=(122, 2)), founders)
                copies = (r.rand(5) < 0.35)[founders] ^ (r.rand(122, 2) < 0.01)
                calls = [f"{a:d}|{b:d}" for a, b in copies.tolist()]
                print(chromosome, at, f"snp{chromosome}_{at}", *"A G . PASS . GT".split(), *calls, sep="\t", file=file)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: ldscore/ldscore.py:getBlockLefts
  files:
  - ld.txt
  results:
    ld.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- genetics
- old-environment
- own-data
- silently-wrong
- figure
metadata:
  licence: GPL-3.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
