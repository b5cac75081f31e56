SELECT check_answers();
