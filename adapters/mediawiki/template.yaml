# A MediaWiki: its articles, and the links between them.
adapter: mediawiki
base_url: https://wiki.example/w/api.php      # the wiki's page Special:Version names it
start: [Main Page]              # titles or URLs of articles
contact: you@example.org        # goes into the User-Agent; Wikimedia requires it

# rate: 2/s                     # 200/m on Wikimedia's wikis
# max_list: 5000                # longer lists of backlinks are not read
