python fit.py --lr 0.5 --out half.txt
