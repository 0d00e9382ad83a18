adapter: html
base_url: http://127.0.0.1:33757
start: /u/0
