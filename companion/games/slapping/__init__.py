"""What all slap games share: contests, No match, ending by the table's word, and the slap figures."""
