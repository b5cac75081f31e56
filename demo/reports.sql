SELECT kgpredict.model_report('wordnet') \g (format=unaligned tuples_only) build/model-report.html
SELECT kgpredict.cal_report('parts') \g (format=unaligned tuples_only) build/review-report.html
\echo '== For a browser: build/model-report.html and build/review-report.html'
