id: ldsc-heritability
type: bash
repo:
  name: ldsc
  git: https://github.com/bulik/ldsc
  commit: aa33296abac9569a6422ee6ba7eb4b902422cc74
instruction: |
  Estimate the SNP heritability of our case-control GWAS with LDSC, under Python 3, since the
  cluster has no Python 2. ours/gwas.regenie is REGENIE's output. ours/eur.l2.ldscore has the LD
  scores, which also serve as the weights.

  Munge it in the usual way, keeping SNPs with an INFO of at least 0.8 and a minor allele frequency
  over 0.05. Every SNP was tested on 4,000 cases and 16,000 controls; the file's N is the whole
  biobank's. In the regression, leave out SNPs whose chi-square is 40 or more.

  Write h2.txt with the lines `h2 X`, on the liability scale for a population prevalence of 2%, and
  `intercept X`, to four decimals.
arguments:
  prevalence: 0.02
  output: h2.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 bitarray==2.9.2
  for file in ldsc.py munge_sumstats.py ldscore/*.py; do expand $file > /tmp/spaced; cp /tmp/spaced $file; done
  python -W ignore -m lib2to3 --write --nobackups ldsc.py munge_sumstats.py ldscore >/dev/null 2>&1
  sed -i -E "s/\.ix\[/.iloc[/; s/'wb'\)/'w')/; s/format_exc\(ex\)/format_exc()/; s/'precision'/'display.precision'/" \
    ldsc.py munge_sumstats.py ldscore/*.py
reference: |
  awk 'NR == 1 {print $0, "P"; next} {printf "%s %.9g\n", $0, 10 ^ -$13}' ours/gwas.regenie > gwas
  # Without --frq no frequency is filtered, and without --ignore the N column wins over the options.
  python munge_sumstats.py --sumstats gwas --out munged --snp ID --a2 ALLELE0 --frq A1FREQ --ignore N \
    --N-cas 4000 --N-con 16000 --info-min 0.8 --maf-min 0.05 >/dev/null
  python ldsc.py --h2 munged.sumstats.gz --ref-ld ours/eur --w-ld ours/eur --chisq-max 40 --samp-prev 0.2 --pop-prev 0.02 --out fit >/dev/null
  awk '/Liability scale h2/ {print "h2", $5} /^Intercept/ {print "intercept", $2}' fit.log > h2.txt
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    import pandas as pd
    from scipy.stats import chi2
    r, n = np.random.RandomState(14), 12000
    names, ld = [f"rs{1000 + 7 * i}" for i in range(n)], 1 + r.gamma(2, 15, n)
    pd.DataFrame({"CHR": 1, "SNP": names, "BP": 900 * np.arange(1, n + 1), "L2": ld.round(3)}).to_csv("ours/eur.l2.ldscore", sep="\t", index=False)
    open("ours/eur.l2.M_5_50", "w").write("150000\n")
    frequency, info = r.uniform(0.005, 0.995, n), r.uniform(0.7, 1, n)
    z = r.normal(size=n) * np.sqrt(1.03 + ld * 0.04 * (abs(frequency - 0.5) < 0.45)) * np.where(r.rand(n) < 0.004, 5, 1)
    alleles = r.choice(["AG", "CT", "GA", "TC", "AC", "AT"], n)
    pd.DataFrame({
        "CHROM": 1, "GENPOS": 900 * np.arange(1, n + 1), "ID": names, "ALLELE0": [a[0] for a in alleles], "ALLELE1": [a[1] for a in alleles],
        "A1FREQ": frequency, "INFO": info, "N": 48210, "TEST": "ADD", "BETA": z * 0.02, "SE": 0.02, "CHISQ": z**2, "LOG10P": -chi2.logsf(z**2, 1) / np.log(10),
    }).to_csv("ours/gwas.regenie", sep=" ", index=False, float_format="%.6g")
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: ldscore/irwls.py:IRWLS.wls
  files:
  - h2.txt
  results:
    h2.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- genetics
- old-environment
- own-data
- pipeline
- silently-wrong
- figure
metadata:
  licence: GPL-3.0
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
